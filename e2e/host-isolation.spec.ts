import { makeTree, removeTrees, startFleet, until } from '@fleetfind/testkit';
import { Redis } from 'ioredis';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';

let fleet;
let admin;
let honestPrefix;
const connections = [];

beforeAll(async () => {
  fleet = await startFleet({
    hosts: { honest: { roots: [makeTree({ 'a.log': '' })] } },
    env: { FLEETFIND_HOST_MB: '16' },
  });
  admin = connect(fleet.redis.url);
  honestPrefix = `ff:h:${JSON.parse(readFileSync(`${fleet.dataDir('honest')}/identity.json`, 'utf8')).enrolled.hostId}`;
});

afterAll(async () => {
  for (const redis of connections) redis.disconnect();
  await fleet?.stop();
  removeTrees();
});

function connect(url, options) {
  const redis = new Redis(url, { enableReadyCheck: false, retryStrategy: () => null, ...options }).on(
    'error',
    () => undefined,
  );
  connections.push(redis);
  return redis;
}

/** Enrols a host whose agent is the test itself, and makes it look online. */
async function handDrivenHost(name) {
  const { token } = await fleet.json('/api/join-tokens', { body: {} });
  const passwordSha256 = createHash('sha256').update('password').digest('hex');
  const { hostId, redisUrl, redisUser } = await fleet.json('/api/enrol', { body: { token, name, passwordSha256 } });
  const login = () => connect(redisUrl, { username: redisUser, password: 'password' });
  const [redis, prefix] = [login(), `ff:h:${hostId}`];
  const template = JSON.parse(/\{.*/.exec((await admin.hvals(`${honestPrefix}:heartbeats`))[0])[0]);
  const addWorker = async (worker, changes = {}) => {
    await login().subscribe(`${prefix}:worker:${worker}`);
    await redis.hset(
      `${prefix}:heartbeats`,
      worker,
      `${Date.now() - 5_000} ${Date.now()} ${JSON.stringify({ ...template, worker, ...changes })}`,
    );
  };
  await addWorker('first');
  return { redis, prefix, addWorker, login };
}

it("lets one host's credentials reach nothing of another host, a turn or a token", async () => {
  const { redis, login } = await handDrivenHost('nosy');
  await fleet.search({ query: { hosts: ['honest'] } });
  const foreign = (await admin.keys('*')).filter((key) => !key.startsWith('ff:h:') || key.startsWith(honestPrefix));
  expect(foreign).toEqual(
    expect.arrayContaining([
      expect.stringMatching(/^ff:t:.*:log$/),
      expect.stringMatching(/^ff:auth:/),
      `${honestPrefix}:jobs:meta`,
    ]),
  );
  const attempts = [
    ...foreign.flatMap((key) => [
      ['TYPE', key],
      ['DEL', key],
    ]),
    ['LPUSH', `${honestPrefix}:jobs:wait`, 'job'],
    ['LRANGE', `${honestPrefix}:jobs:wait`, 0, -1],
    ['XADD', `${honestPrefix}:out:job`, '*', 'a', 'b'],
    ['XREAD', 'STREAMS', `${honestPrefix}:out:job`, 0],
    ['PUBLISH', `${honestPrefix}:control`, '{}'],
    ['EVAL', `return redis.call('HGETALL', 'ff:fleet:hosts')`, 0],
    ['EVAL', `return redis.call('KEYS', '*')`, 0],
    ...[
      'KEYS *',
      'SCAN 0',
      'RANDOMKEY',
      'DBSIZE',
      'INFO',
      'PUBSUB CHANNELS',
      'CLIENT LIST',
      'ACL USERS',
      'SCRIPT FLUSH',
      'CONFIG GET dir',
      'SELECT 1',
      'FLUSHALL',
    ].map((line) => line.split(' ')),
  ];
  for (const [command, ...args] of attempts)
    await expect(redis.call(command, ...args)).rejects.toThrow(/NOPERM|can't (access|run)/);
  await expect(login().psubscribe('*')).rejects.toThrow(/NOPERM/);
  await expect(login().subscribe(`${honestPrefix}:control`)).rejects.toThrow(/NOPERM/);
});

describe('a host that writes nonsense', () => {
  const hit = ['/a', 'file', 1, 0, 0, 'root', 'root', 420];
  const entry = (id, type, body, version = 1) => [
    id,
    'v',
    version,
    'type',
    type,
    'json',
    typeof body === 'string' ? body : JSON.stringify(body),
  ];

  it.each([
    ['malformed', entry('1-0', 'hits', '[[1,'), /malformed/],
    ['mistyped', entry('1-0', 'hits', [['/a', 'file', 'big']]), /malformed/],
    ['misattributed', entry('1-0', 'hits', [[...hit, { host: 'honest' }]]), /malformed/],
    ['forged', entry('1-0', 'done', {}), /unknown type/],
    ['oversized', entry('1-0', 'hits', [['/'.repeat(5 * 2 ** 20), ...hit.slice(1)]]), /over \d+ bytes/],
    ['overlimit', entry('1-0', 'hits', Array(51).fill(hit)), /more than it was asked/],
    ['gapped', entry('2-0', 'hits', [hit]), /message 1 is missing/],
    ['newer', entry('1-0', 'hits', [hit], 2), /protocol version/],
    ['retyped', undefined, /replaced its stream/],
  ])('fails alone when its entry is %s', async (name, fields, reason) => {
    const { redis, prefix } = await handDrivenHost(name);
    const turn = await fleet.open({ query: { hosts: ['honest', name] } });
    const job = await until(() => redis.lindex(`${prefix}:jobs:wait`, 0));
    await (fields ? redis.xadd(`${prefix}:out:${job}`, ...fields) : redis.set(`${prefix}:out:${job}`, 'text'));
    await redis.publish(`${prefix}:wrote`, job);
    await turn.finish();
    expect(turn.states).toEqual({ honest: 'complete', [name]: 'failed' });
    expect(turn.of('host').find(({ host }) => host === name).reason).toMatch(reason);
    expect(turn.of('result').map(({ host }) => host)).toEqual(['honest']);
  });

  it.each([
    ['child', (redis, job, key) => redis.sadd(`${job}:dependencies`, key)],
    ['finished-child', (redis, job, key) => redis.hset(`${job}:processed`, key, '')],
  ])("cannot have the gateway delete a key of another's, by naming it as its job's %s", async (name, link) => {
    const { redis, prefix } = await handDrivenHost(name);
    const bystander = `ff:bystander:${name}`;
    await admin.hset(bystander, 'field', 'value');
    const turn = await fleet.open({ query: { hosts: [name] } });
    const job = `${prefix}:jobs:${await until(() => redis.lindex(`${prefix}:jobs:wait`, 0))}`;
    await link(redis, job, bystander);
    await fleet.cancel((await turn.readUntil(() => turn.of('turn').length)).turnId);
    await until(async () => !(await redis.exists(job, `${prefix}:jobs:wait`)));
    expect(await admin.hgetall(bystander)).toEqual({ field: 'value' });
  });

  it('cannot hold a turn past its time limit by talking on', async () => {
    const { redis, prefix } = await handDrivenHost('chatty');
    const turn = await fleet.open({ query: { hosts: ['chatty'], timeoutSeconds: 3 } });
    const job = await until(() => redis.lindex(`${prefix}:jobs:wait`, 0));
    const stream = `${prefix}:out:${job}`;
    let seq = 0;
    const talk = async () => {
      const entries = Array.from({ length: 5_000 }, () => entry(`${++seq}-0`, 'progress', { scanned: seq }));
      await redis.pipeline(entries.map((fields) => ['xadd', stream, 'NOMKSTREAM', ...fields])).exec();
      await redis.publish(`${prefix}:wrote`, job);
    };
    await until(async () => {
      if ((await redis.xlen(stream)) < 20_000) await talk();
      return !(await redis.exists(stream));
    });
    expect((await turn.finish()).states).toEqual({ chatty: 'timeout' });
  });

  it('cannot break a sorted search with countless pieces of one file', async () => {
    const { redis, prefix } = await handDrivenHost('shredder');
    const turn = await fleet.open({ query: { hosts: ['shredder'], content: { pattern: 'x' }, sort: 'largest' } });
    const job = await until(() => redis.lindex(`${prefix}:jobs:wait`, 0));
    const pieces = Array(150_000).fill({ file: '/a', matches: [] });
    for (const fields of [entry('1-0', 'hits', [hit]), entry('2-0', 'lines', pieces), entry('3-0', 'done', {})])
      await redis.xadd(`${prefix}:out:${job}`, ...fields);
    expect((await turn.finish()).done).toMatchObject({ total: 1, outcome: 'partial' });
  });

  it('is offline, and costs no search its bytes, when its heartbeats are oversized', async () => {
    const { redis, prefix } = await handDrivenHost('bloated');
    await redis.hset(`${prefix}:heartbeats`, 'junk', Buffer.alloc(8 * 2 ** 20));
    const bytesSent = async () => Number(/total_net_output_bytes:(\d+)/.exec(await admin.info('stats'))[1]);
    const before = await bytesSent();
    const turn = await fleet.search({ query: { hosts: ['honest', 'bloated'], timeoutSeconds: 10 } });
    expect((await bytesSent()) - before).toBeLessThan(2 ** 20);
    expect(turn.states).toEqual({ honest: 'complete', bloated: 'offline' });
  });

  it('spoils neither the host list nor a search with its heartbeat or its queue', async () => {
    const garbled = await handDrivenHost('garbled');
    await garbled.redis.set(`${garbled.prefix}:heartbeats`, 'text');
    const jammed = await handDrivenHost('jammed');
    await jammed.redis.set(`${jammed.prefix}:jobs:wait`, 'text');
    expect(await fleet.host('garbled')).toMatchObject({ online: false });
    const turn = await fleet.search({ query: { hosts: ['honest', 'garbled', 'jammed'] } });
    expect(turn.states).toEqual({ honest: 'complete', garbled: 'offline', jammed: 'failed' });
  });
});

it('disables a host that floods Redis, and frees what it wrote', async () => {
  const { redis, prefix } = await handDrivenHost('flood');
  for (let piece = 0; piece < 24; piece++)
    await redis.set(`${prefix}:junk:${piece}`, Buffer.alloc(2 ** 20)).catch(() => undefined);
  await until(async () => (await fleet.host('flood')).problem?.includes('quota'));
  await until(async () => !(await admin.keys(`${prefix}:*`)).length);
  await expect(redis.ping()).rejects.toThrow(/closed/);
  expect((await fleet.search({ query: { hosts: ['honest', 'flood'] } })).states).toEqual({
    honest: 'complete',
    flood: 'offline',
  });
});

it('names two machines that share one identity, and lets neither answer for it', async () => {
  const { addWorker } = await handDrivenHost('cloned');
  await addWorker('second', { machine: { hostname: 'the-copy', bootId: 'another-boot', address: '127.0.0.2' } });
  expect((await fleet.host('cloned')).problem).toMatch(/Several machines.*the-copy \(127\.0\.0\.2\)/);
  expect((await fleet.search({ query: { hosts: ['cloned'] } })).of('host')).toMatchObject([
    { state: 'refused', reason: expect.stringContaining('the-copy') },
  ]);
});

it('refuses a query on an agent that is too old for one of its fields', async () => {
  const { addWorker } = await handDrivenHost('old');
  await addWorker('first', { abilities: ['search', 'names'] });
  const turn = await fleet.search({ query: { hosts: ['old', 'honest'], names: ['*'], hash: true } });
  expect(turn.states).toEqual({ old: 'refused', honest: 'complete' });
  expect(turn.text).toContain('cannot do hash');
});
