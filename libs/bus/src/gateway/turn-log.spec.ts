import { startRedisServer } from '@fleetfind/redis-server';
import { makeTree, removeTrees } from '@fleetfind/testkit';
import { randomBytes } from 'node:crypto';
import { checkRedis, Connections, LogReader, LogWriter, redisProblems, TurnLostError, TurnStore } from './index';
import { logKey, metaKey } from './turn-keys';

let server;
let connections;
let store;
let reader;

beforeAll(async () => {
  server = await startRedisServer({ dir: makeTree() });
  connections = new Connections({ redisUrl: server.url }, () => undefined);
  await connections.open();
  store = new TurnStore(connections);
  reader = new LogReader(connections);
});

afterAll(async () => {
  connections?.close();
  await server?.stop();
  removeTrees();
});

const delta = (content) => ({ type: 'delta', content, source: 'model' });
const DONE = { type: 'done', total: 0, truncated: false, outcome: 'answered' };
const create = (turnId, owner = turnId, maxRunning = 10) =>
  store.create({ turnId, owner, record: '{}', items: [delta('first')] }, maxRunning);

async function write(writer, ...items) {
  for (const item of items) writer.append(item);
  await writer.flushed();
}

async function readAll(turnId, after = 0) {
  const items = [];
  for await (const entry of reader.follow(turnId, { after }, new AbortController().signal)) items.push(...entry.items);
  return items;
}

it('takes nothing from a writer once another has claimed the turn', async () => {
  await create('fenced');
  const old = await LogWriter.claim(connections, reader, 'fenced');
  old.save('position', '1');
  await write(old, delta('kept'));
  const successor = await LogWriter.claim(connections, reader, 'fenced');
  old.save('position', '2');
  await expect(write(old, delta('fenced out'))).rejects.toThrow(TurnLostError);
  expect(await successor.loadCheckpoint()).toEqual({ position: '1' });
  await write(successor, DONE);
  expect(await readAll('fenced')).toEqual([delta('first'), delta('kept'), DONE]);
  expect(await LogWriter.claim(connections, reader, 'fenced')).toBeUndefined();
});

describe('a reader on the gateway that writes', () => {
  async function following(turnId) {
    await create(turnId);
    const entries = reader.follow(turnId, { after: 0 }, new AbortController().signal);
    await entries.next();
    const rest = async () => {
      const items = [];
      for await (const entry of entries) items.push(...entry.items);
      return items;
    };
    return { rest, writer: await LogWriter.claim(connections, reader, turnId) };
  }

  it('is given what was stored, without reading it back', async () => {
    const { rest, writer } = await following('near');
    const said = delta('said');
    const items = rest();
    await write(writer, said);
    await write(writer, DONE);
    expect(await items).toEqual([said, DONE]);
    expect((await items)[0]).toBe(said);
  });

  it('misses nothing however far behind it falls', async () => {
    const { rest, writer } = await following('behind');
    const said = Array.from({ length: 30 }, (_item, number) => delta(String(number).repeat(20_000)));
    for (let from = 0; from < said.length; from += 3) await write(writer, ...said.slice(from, from + 3));
    await write(writer, DONE);
    expect(await rest()).toEqual([...said, DONE]);
  });

  it('is never given what Redis refused', async () => {
    const { rest, writer } = await following('refused');
    const items = rest();
    const successor = await LogWriter.claim(connections, new LogReader(connections), 'refused');
    const late = write(writer, delta('one'), delta('two'), delta('three')).catch((error) => error);
    await write(successor, delta('true'), DONE);
    expect(await late).toBeInstanceOf(TurnLostError);
    expect(await items).toEqual([delta('true'), DONE]);
  });

  it('learns that the turn was removed', async () => {
    const { rest, writer } = await following('removed');
    await write(writer, delta('said'));
    await store.remove('removed');
    await expect(rest()).rejects.toMatchObject({ status: 410 });
  });
});

describe.each([
  ['the gateway that writes', () => reader],
  ['another gateway', () => new LogReader(connections)],
])('after Redis has lost its last writes, a reader on %s', (where, readerOfWriter) => {
  const LOST = { status: 410, code: 'lost' };

  /** Its reader has event 2, which is kept, and `seen` of the events 3 and 4, which are lost. */
  async function crashed(name, seen) {
    const turnId = `${name} on ${where}`;
    await create(turnId);
    const writer = await LogWriter.claim(connections, readerOfWriter(), turnId);
    await write(writer, delta('kept'));
    const keys = [metaKey(turnId), logKey(turnId)];
    const dumps = await Promise.all(keys.map((key) => connections.prompt.dumpBuffer(key)));
    const entries = reader.follow(turnId, { after: 0 }, new AbortController().signal);
    await entries.next();
    let entry = (await entries.next()).value;
    await write(writer, delta('lost'), delta('lost too'));
    if (seen) entry = (await entries.next()).value;
    await Promise.all(keys.map((key, index) => connections.prompt.restore(key, 0, dumps[index], 'REPLACE')));
    const successor = await LogWriter.claim(connections, readerOfWriter(), turnId);
    return { turnId, entries, successor, place: { after: 2 + seen, writer: entry.writer } };
  }

  it.each([
    ['ends before its place', [], [DONE]],
    ['ends at its place', [], [delta('other'), DONE]],
    ['runs across its place', [], [delta('other'), delta('another'), DONE]],
    ['goes on from its place', [delta('other'), delta('another')], [DONE]],
  ])('is told so if the log then %s', async (name, first, second) => {
    const { turnId, entries, successor, place } = await crashed(name, 2);
    await write(successor, ...first);
    await write(successor, ...second);
    await expect(entries.next()).rejects.toMatchObject(LOST);
    await expect(reader.confirm(turnId, place)).rejects.toMatchObject(LOST);
  });

  it('goes on if it had none of them', async () => {
    const { turnId, entries, successor, place } = await crashed('unharmed', 0);
    await write(successor, delta('other'), DONE);
    await reader.confirm(turnId, place);
    expect((await entries.next()).value.items).toEqual([delta('other'), DONE]);
    await entries.return();
  });
});

it('tells a reader that its place was trimmed, rather than skipping ahead', async () => {
  await create('trimmed');
  const writer = await LogWriter.claim(connections, reader, 'trimmed');
  writer.keepBytes = 3_000;
  for (let entry = 0; entry < 10; entry++) await write(writer, delta(randomBytes(500).toString('hex')));
  await write(writer, DONE);
  await expect(readAll('trimmed')).rejects.toMatchObject({ status: 410 });
  const { firstKept } = await store.find('trimmed');
  expect(await readAll('trimmed', firstKept - 1)).toHaveLength(3);
});

it('limits running turns for each owner', async () => {
  expect([
    await create('a', 'one', 1),
    await create('a', 'one', 1),
    await create('b', 'one', 1),
    await create('c', 'two', 1),
  ]).toEqual(['created', 'exists', 'too-many', 'created']);
});

it('expires the oldest ended turns first, never a running one, and leaves no key behind', async () => {
  await connections.prompt.flushall();
  for (const turnId of ['1-old', '2-new', '3-running']) await create(turnId);
  for (const turnId of ['1-old', '2-new'])
    await write(await LogWriter.claim(connections, reader, turnId), delta('x'.repeat(1_000)), DONE);
  const left = () => Promise.all(['1-old', '2-new', '3-running'].map((turnId) => store.isReplayable(turnId)));
  await store.expire({ maxAgeMs: 60_000, maxBytes: 2_000, maxTurns: 10 });
  expect(await left()).toEqual([false, true, true]);
  await store.expire({ maxAgeMs: -1, maxBytes: 2_000, maxTurns: 10 });
  expect(await left()).toEqual([false, false, true]);
  await store.remove('3-running');
  expect([await connections.prompt.keys('*'), await connections.prompt.get('ff:turns:bytes')]).toEqual([
    ['ff:turns:bytes'],
    '0',
  ]);
});

describe('a Redis that will not do', () => {
  const problems = (url = server.url) => checkRedis({ redisUrl: url });

  it.each([
    ['3.2.12', true],
    ['5.0.3', true],
    ['6.0.16', true],
    ['6.2.0', false],
    ['10.0.0', false],
  ])('is one older than 6.2: %s', async (version, refused) => {
    const info = (await connections.prompt.info()).replace(/^redis_version:.*/m, `redis_version:${version}`);
    jest.spyOn(connections.prompt, 'info').mockResolvedValueOnce(info);
    expect(await redisProblems(connections.prompt)).toEqual(
      refused ? [`Redis ${version} is too old. Install Redis 6.2 or later, or Valkey.`] : [],
    );
  });

  it('is one that evicts keys', async () => {
    expect(await problems()).toEqual([]);
    await connections.prompt.config('SET', 'maxmemory-policy', 'allkeys-lru');
    expect(await problems()).toEqual([expect.stringContaining('Set maxmemory-policy noeviction')]);
    await connections.prompt.config('SET', 'maxmemory-policy', 'noeviction');
  });

  it('is one that forbids ACLs', async () => {
    await connections.prompt.acl('SETUSER', 'managed', 'on', '>password', '~*', '+@all', '-acl');
    expect(await problems(`redis://managed:password@127.0.0.1:${server.port}`)).toEqual([
      expect.stringContaining('allow the ACL command'),
    ]);
  });

  it('is one that refuses the password', async () => {
    expect(await problems(`redis://:wrong@127.0.0.1:${server.port}`)).toEqual([expect.stringContaining('WRONGPASS')]);
  });

  it('is one with data of a newer format, which stays untouched', async () => {
    await connections.prompt.set('ff:format', 2);
    const before = await connections.prompt.keys('*');
    expect(await problems()).toEqual([expect.stringContaining('format 2')]);
    expect([await connections.prompt.keys('*'), await connections.prompt.get('ff:format')]).toEqual([before, '2']);
  });
});
