import { makeTree, removeTrees, startFleet, until } from '@fleetfind/testkit';
import { renameSync, rmSync, statSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';

const numbered = (count, name) => Object.fromEntries(Array.from({ length: count }, (_, n) => [name(n), '']));
const HOSTS = ['db-01', 'web-01', 'web-02'];

let fleet;
const roots = {};

beforeAll(async () => {
  for (const [position, host] of HOSTS.entries()) {
    roots[host] = makeTree({
      'nginx/nginx-error.log': `started\nupstream timed out on ${host}\n`,
      'nginx/nginx-old.log': '',
      'conf/site.conf': 'listen 443 ssl;\n',
      'churn/': '',
      ...numbered(60, (n) => `many/${n}.dat`),
    });
    utimesSync(`${roots[host]}/nginx/nginx-old.log`, new Date('2020-01-01'), new Date('2020-01-01'));
    for (let n = 0; n < 60; n++) truncateSync(`${roots[host]}/many/${n}.dat`, 3 * n + position);
  }
  const spec = (host) => [host, { roots: [roots[host]], labels: { role: host.split('-')[0] } }];
  fleet = await startFleet({ hosts: Object.fromEntries(HOSTS.map(spec)) });
});

afterAll(async () => {
  await fleet?.stop();
  removeTrees();
});

describe('a request', () => {
  it.each([
    '帮我找最近3天改过的 .log 文件，名字里带 nginx 的',
    'find .log files changed in the last 3 days with nginx in the name',
  ])('gives hits from every host: %s', async (message) => {
    const turn = await fleet.search({ message });
    expect(turn.files).toEqual(HOSTS.map((host) => `${roots[host]}/nginx/nginx-error.log`).sort());
    expect(turn.states).toEqual({ 'db-01': 'complete', 'web-01': 'complete', 'web-02': 'complete' });
    expect(turn.events.slice(0, 3).map(({ type }) => type)).toEqual(['turn', 'delta', 'tool_call']);
    expect(turn.events.at(-2)).toMatchObject({ type: 'delta', content: expect.stringContaining('3') });
    expect(turn.events.at(-1)).toEqual({ type: 'done', total: 3, truncated: false, outcome: 'complete' });
  });

  it('streams with the headers that keep proxies from buffering', async () => {
    const { response } = await fleet.search({ query: { names: ['site.conf'] } });
    expect(Object.fromEntries(response.headers)).toMatchObject({
      'content-type': 'text/event-stream; charset=utf-8',
      'cache-control': 'no-cache, no-transform',
      'x-accel-buffering': 'no',
    });
  });

  it("describes a hit, and the host's matching lines", async () => {
    const file = `${roots['db-01']}/conf/site.conf`;
    const turn = await fleet.search({ query: { hosts: ['role=db'], content: { pattern: 'LISTEN 443' } } });
    const stats = statSync(file, { bigint: true });
    expect(turn.of('result')).toMatchObject([
      {
        host: 'db-01',
        file,
        kind: 'file',
        size: 16,
        modified: new Date(Number(stats.mtimeMs)).toISOString(),
        mode: (stats.mode & 0o7777n).toString(8).padStart(4, '0'),
        matches: [{ line: 1, text: 'listen 443 ssl;', ranges: [[0, 10]] }],
      },
    ]);
  });

  it.each([
    [['web-*'], ['web-01', 'web-02']],
    [['!web-02'], ['db-01', 'web-01']],
    [
      ['*-01,role=web', 'DB-01'],
      ['db-01', 'web-01'],
    ],
  ])('asks only the hosts that %j selects', async (hosts, expected) => {
    const turn = await fleet.search({ query: { hosts, names: ['site.conf'] } });
    expect(Object.keys(turn.states).sort()).toEqual(expected);
  });

  it('sees a file that was created, renamed or deleted just before, 1,000 times in 1,000', async () => {
    const dir = `${roots['web-01']}/churn`;
    let present;
    for (let round = 0; round < 1_000; round++) {
      const next = round % 3 === 2 ? undefined : `${dir}/${round}.fresh`;
      if (!present) writeFileSync(next, '');
      else if (next) renameSync(present, next);
      else rmSync(present);
      present = next;
      const turn = await fleet.search({ query: { hosts: ['web-01'], names: ['*.fresh'] } });
      expect(turn.files).toEqual(present ? [present] : []);
    }
  }, 600_000);
});

describe('limits', () => {
  const search = (query) => fleet.search({ query: { names: ['*.dat'], ...query } });

  it('give each host 50 hits unless told otherwise, and say so', async () => {
    const turn = await search({});
    expect(turn.of('host').map(({ state, hits }) => [state, hits])).toEqual(HOSTS.map(() => ['truncated', 50]));
    expect(turn.done).toEqual({ type: 'done', total: 150, truncated: true, outcome: 'complete' });
  });

  it('hold over the whole fleet', async () => {
    const turn = await search({ limit: 100 });
    expect(turn.files).toHaveLength(100);
    for (const { state, hits } of turn.of('host')) expect(state).toBe(hits === 60 ? 'complete' : 'truncated');
    expect(turn.done).toEqual({ type: 'done', total: 100, truncated: true, outcome: 'complete' });
  });

  it('cut nothing when there are exactly as many hits as the limit', async () => {
    expect((await search({ limit: 180 })).done).toEqual({
      type: 'done',
      total: 180,
      truncated: false,
      outcome: 'complete',
    });
  });

  it("give the fleet's exact top, in order, as a complete answer", async () => {
    const turn = await search({ sort: 'largest', limit: 4 });
    expect(turn.of('result').map(({ host, size }) => [host, size])).toEqual([
      ['web-02', 179],
      ['web-01', 178],
      ['db-01', 177],
      ['web-02', 176],
    ]);
    expect(turn.of('host').map(({ hits }) => hits)).toEqual([1, 1, 2]);
    expect(turn.done).toEqual({ type: 'done', total: 4, truncated: false, outcome: 'complete' });
  });
});

describe('a host that does not answer', () => {
  const query = { names: ['site.conf'] };
  afterEach(() => fleet.agent('web-02').resume());

  it('holds back no other host while it is paused, and keep-alives flow', async () => {
    fleet.agent('web-02').pause();
    const turn = await fleet.open({ query });
    await turn.readUntil(({ raw }) => raw.endsWith('\n\n: keep-alive\n'));
    expect(turn.states).toEqual({ 'db-01': 'complete', 'web-01': 'complete' });
    expect(turn.files).toHaveLength(2);
    fleet.agent('web-02').resume();
    expect((await turn.finish()).done).toMatchObject({ total: 3, outcome: 'complete' });
  });

  it('ends as timeout when the time limit passes', async () => {
    fleet.agent('web-02').pause();
    const turn = await fleet.search({ query: { ...query, hosts: ['web-02'], timeoutSeconds: 0.2 } });
    expect(turn.of('host')).toMatchObject([{ state: 'timeout', reason: expect.stringContaining('did not start') }]);
    expect(turn.done.outcome).toBe('partial');
  });

  it('ends as cancelled when the turn is', async () => {
    fleet.agent('web-02').pause();
    const turn = await fleet.open({ query });
    await turn.readUntil(() => turn.of('host').length === 2);
    await fleet.cancel(turn.turnId);
    await turn.finish();
    expect(turn.states['web-02']).toBe('cancelled');
    expect(turn.done).toMatchObject({ total: 2, outcome: 'cancelled' });
  });

  it.each(['SIGTERM', 'SIGKILL'])('is named offline after %s, before any other host has answered', async (signal) => {
    await fleet.agent('web-02').stop(signal);
    await until(async () => !(await fleet.host('web-02')).online);
    const turn = await fleet.search({ query });
    await fleet.reviveAgent('web-02');
    expect(turn.events[3]).toMatchObject({ type: 'host', host: 'web-02', state: 'offline' });
    expect(turn.text).toContain('web-02');
    expect(turn.done).toMatchObject({ total: 2, outcome: 'partial' });
  });
});

describe('work on a host', () => {
  const follow = { hosts: ['db-01'], names: ['nginx-error.log'], follow: true };
  const running = async () => (await fleet.host('db-01')).running;

  it('stops when its turn is cancelled', async () => {
    const turn = await fleet.open({ query: follow });
    await turn.readUntil(() => turn.of('tool_call').length);
    await until(running);
    await fleet.cancel(turn.turnId);
    expect((await turn.finish()).states).toEqual({ 'db-01': 'cancelled' });
    await until(async () => !(await running()));
  });

  it('stops when nobody reads its turn', async () => {
    const turn = await fleet.open({ query: follow, abandonAfterSeconds: 1 });
    await turn.readUntil(() => turn.of('tool_call').length);
    await until(running);
    await turn.close();
    await until(async () => !(await running()));
    expect((await (await fleet.attach(turn.turnId)).finish()).done.outcome).toBe('cancelled');
  });
});
