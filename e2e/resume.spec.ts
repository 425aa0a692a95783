import { makeTree, removeTrees, startFleet, until } from '@fleetfind/testkit';
import { Redis } from 'ioredis';
import { appendFileSync } from 'node:fs';

let fleet;
let root;
const query = { names: ['*.log'] };

beforeAll(async () => {
  root = makeTree({ 'a.log': '', '日志/b.log': '', 'line\nbreak.log': '', 'c.log': '', 'followed.txt': '' });
  fleet = await startFleet({ hosts: { one: { roots: [root] }, two: { roots: [root] } } });
  await fleet.addGateway();
});

afterAll(async () => {
  await fleet?.stop();
  removeTrees();
});

const searchesOf = async ({ turnId }) => {
  const { entries } = await fleet.json('/api/audit?limit=500');
  return entries.filter(({ action, details }) => action.startsWith('search') && details.turnId === turnId);
};

describe('a stream that is resumed', () => {
  it('goes on after any event, by POST or GET, on any gateway, and the search ran once', async () => {
    const whole = await fleet.search({ query });
    const other = fleet.gateways[1].api;
    expect(whole.files).toHaveLength(8);
    for (const [position, id] of whole.ids.entries()) {
      const rest = whole.raw.slice(whole.raw.indexOf(`id: ${id}\n\n`) + `id: ${id}\n\n`.length);
      const posted = await other.fetch('/api/ai-search', { body: { query }, headers: { 'last-event-id': id } });
      const got = await fleet.fetch(`/api/chat/stream?turnId=${whole.turnId}`, { headers: { 'last-event-id': id } });
      expect([posted.status, await posted.text()]).toEqual([200, rest]);
      expect([got.status, await got.text()]).toEqual([position === whole.ids.length - 1 ? 204 : 200, rest]);
    }
    expect(await searchesOf(whole)).toHaveLength(1);
  });

  it('gives the events of an uncut one when it is cut while the search runs', async () => {
    fleet.agent('two').pause();
    const request = { query, requestId: 'cut-while-running' };
    const first = await fleet.open(request);
    await first.readUntil(() => first.of('result').length);
    await first.close();
    // As a client does that lost the rest of a chunk: it goes back to the last whole event that it kept.
    const kept = first.events.findIndex(({ type }) => type === 'result') + 1;
    const second = await fleet.open(request, { 'last-event-id': first.ids[kept - 1] });
    fleet.agent('two').resume();
    await second.finish();
    const uncut = await (await fleet.attach(first.turnId)).finish();
    expect([...first.events.slice(0, kept), ...second.events]).toEqual(uncut.events);
    expect(uncut.done).toMatchObject({ total: 8, outcome: 'complete' });
  });

  it('starts one turn however many requests share a requestId', async () => {
    const apis = [fleet, fleet.gateways[1].api, fleet, fleet.gateways[1].api];
    const [first, ...others] = await Promise.all(apis.map((api) => api.search({ query, requestId: 'shared' })));
    for (const other of others) expect(other.raw).toBe(first.raw);
    expect(await searchesOf(first)).toHaveLength(1);
  });
});

describe('a turn whose gateways go away', () => {
  it.each(['SIGTERM', 'SIGKILL'])('goes on after %s, and its broken stream does not look finished', async (signal) => {
    const request = { query: { names: ['followed.txt'], follow: true }, abandonAfterSeconds: 600 };
    const first = await fleet.open(request);
    await first.readUntil(() => first.of('progress').at(-1)?.hostsStarted === 2);
    appendFileSync(`${root}/followed.txt`, 'before\n');
    await first.readUntil(() => first.of('result').length === 2);
    await Promise.all(fleet.gateways.map(({ process }) => process.stop(signal)));
    await expect(first.finish()).rejects.toThrow();
    appendFileSync(`${root}/followed.txt`, 'meanwhile\n');

    await Promise.all(fleet.gateways.map((gateway) => fleet.reviveGateway(gateway)));
    const second = await fleet.open(request, { 'last-event-id': first.ids.at(-1) });
    await second.readUntil(() => second.of('lines').length === 2);
    await fleet.cancel(first.turnId);
    await second.finish();
    const lines = [...first.of('result'), ...second.of('lines')].flatMap(({ host, matches }) =>
      matches.map(({ text }) => `${host} ${text}`),
    );
    expect(lines.sort((a, b) => a.localeCompare(b))).toEqual([
      'one before',
      'one meanwhile',
      'two before',
      'two meanwhile',
    ]);
    expect(second.of('tool_call')).toEqual([]);
    expect(second.of('done')).toEqual([{ type: 'done', total: 2, truncated: false, outcome: 'cancelled' }]);
  });

  it('ends as failed, with its hits, if no gateway can take it up', async () => {
    fleet.agent('two').pause();
    const first = await fleet.open({ query });
    await first.readUntil(() => first.of('host').length === 1);
    const redis = new Redis(fleet.redis.url);
    await redis.hset(`ff:t:${first.turnId}:checkpoint`, 'plan:spoilt', 'not JSON').finally(() => redis.disconnect());
    await Promise.all(fleet.gateways.map(({ process }) => process.stop('SIGTERM')));
    await Promise.all(fleet.gateways.map((gateway) => fleet.reviveGateway(gateway)));
    const whole = await (await fleet.attach(first.turnId)).finish().finally(() => fleet.agent('two').resume());
    expect(whole.events.slice(-2)).toMatchObject([
      { type: 'error', code: 'internal' },
      { type: 'done', total: 4, outcome: 'failed' },
    ]);
    expect(await fleet.json('/api/turns')).toEqual({ turns: [] });
  });

  it('still gives the exact top of a sorted search', async () => {
    fleet.agent('two').pause();
    const first = await fleet.open({
      query: { ...query, sort: 'smallest', limit: 4, timeoutSeconds: 120 },
      abandonAfterSeconds: 600,
    });
    await first.readUntil(() => first.of('progress').at(-1)?.hostsDone === 1);
    await Promise.all(fleet.gateways.map(({ process }) => process.stop()));
    fleet.agent('two').resume();
    await Promise.all(fleet.gateways.map((gateway) => fleet.reviveGateway(gateway)));
    await until(async () => !(await fleet.json('/api/turns')).turns.length);
    const whole = await (await fleet.attach(first.turnId)).finish();
    expect(whole.of('result').map(({ host, file }) => `${host} ${file.slice(root.length)}`)).toEqual([
      'one /a.log',
      'two /a.log',
      'one /c.log',
      'two /c.log',
    ]);
  });
});
