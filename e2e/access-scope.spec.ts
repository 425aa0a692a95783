import type { Grant, HostInfo, NewToken, Query, RunningTurn } from '@fleetfind/contracts';
import { makeTree, removeTrees, startFleet, TestApi, type EventStream, type TestFleet } from '@fleetfind/testkit';
import { appendFileSync, symlinkSync } from 'node:fs';
import { CookieClient, statusOf } from './cookie-client';
import { probesFor, type Probe, type Targets } from './route-probes';

// Whatever lies outside the scope is marked "untold", a word that no reply may hold.
const root = makeTree({
  'open/app.log': 'needle on a shown line\n',
  'open-untold/near.log': 'needle untold line\n',
  'vault/plans.log': 'needle untold line\n',
  'vault/untold-name.log': 'x'.repeat(100_000),
});
symlinkSync('../vault', `${root}/open/to-vault`);
symlinkSync('../vault/plans.log', `${root}/open/to-plans`);
symlinkSync('..', `${root}/open/up`);
const otherRoot = `${makeTree({ 'untold-root/other.log': 'needle untold line\n' })}/untold-root`;
const scope = { hosts: ['web-*'], paths: [`${root}/open`] };

const ADMIN_ONLY = /^\w+ \/api\/(users|tokens|join-tokens|audit|usage$)|^DELETE \/api\/hosts/;
const PUBLIC = /^\w+ \/api\/(health|enrol|sign-in)(\/|$)/;

let fleet: TestFleet;
let running: EventStream;
let targets: Targets;

beforeAll(async () => {
  fleet = await startFleet({
    hosts: {
      'web-01': { roots: [root, otherRoot] },
      'db-01': { roots: [root], labels: { team: 'untold-label' } },
      'untold-host': { roots: [root] },
    },
  });
  const query = { hosts: ['untold-host'], content: { pattern: 'untold' } };
  const ended = await fleet.search({ query, sessionId: 'wide', requestId: 'wide' });
  running = await fleet.open({ query: { ...query, follow: true }, abandonAfterSeconds: 600 });
  await running.readUntil((stream) => stream.of('tool_call').length);
  await fleet.json('/api/saved-searches/wide', { method: 'PUT', body: { query } });
  const { id: tokenId } = await fleet.json<NewToken>('/api/tokens', { body: { name: 'untold-user', role: 'viewer' } });
  targets = { root, endedTurn: ended.turnId, runningTurn: running.turnId, cursor: ended.ids[0]!, tokenId };
});

afterAll(async () => {
  await running?.close();
  await fleet.stop();
  removeTrees();
});

async function tryEveryRoute(api: TestApi) {
  const replies = [];
  for (const [route, probes] of Object.entries(probesFor(targets))) {
    for (const probe of probes) replies.push({ route, probe: JSON.stringify(probe), ...(await reply(api, probe)) });
  }
  return replies;
}

async function reply(api: TestApi, [path, call]: Probe) {
  const response = await api.fetch(path, call);
  return { status: response.status, text: await response.text() };
}

/** What the admin has, which no probe may change. */
async function holdings() {
  const { hosts } = await fleet.json<{ hosts: HostInfo[] }>('/api/hosts');
  const { turns } = await fleet.json<{ turns: RunningTurn[] }>('/api/turns');
  const { title } = await fleet.json<{ title: string }>('/api/conversations/wide');
  return {
    hosts: hosts.map(({ name, labels, concurrency }) => ({ name, labels, concurrency })),
    running: turns.some(({ turnId }) => turnId === targets.runningTurn),
    title,
    ended: (await (await fleet.attach(targets.endedTurn)).finish()).done,
    saved: await fleet.json('/api/saved-searches'),
  };
}

it('has a probe for every route that is not public', async () => {
  const { paths } = await fleet.json<{ paths: Record<string, object> }>('/api/openapi.json');
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
  );
  expect(Object.keys(probesFor(targets)).sort()).toEqual(routes.filter((route) => !PUBLIC.test(route)).sort());
});

it('refuses every route without a token, or with a wrong one', async () => {
  for (const api of [new CookieClient(fleet.url), new TestApi(fleet.url, `${fleet.token}x`)]) {
    expect((await tryEveryRoute(api)).filter(({ status }) => status !== 401)).toEqual([]);
    expect(await statusOf(api, '/api/openapi.json')).toBe(401);
  }
});

it.each<[string, string, Grant['role']]>([
  ['a limited viewer', 'vera', 'viewer'],
  ['a limited searcher', 'sam', 'searcher'],
  ['a limited admin', 'adele', 'admin'],
  ["a limited token of the admin's own user", 'admin', 'searcher'],
])('tells %s nothing from outside the scope, on any route', async (_who, name, role) => {
  const before = await holdings();
  const replies = await tryEveryRoute(await fleet.as(name, { role, ...scope }));
  expect(replies.filter(({ text, status }) => text.includes('untold') || status >= 500)).toEqual([]);
  expect(
    replies.filter(({ route, status }) => (ADMIN_ONLY.test(route) || route === 'GET /metrics') && status !== 403),
  ).toEqual([]);
  expect(await holdings()).toEqual({ ...before, running: true });

  // The probes do reach what is within the scope.
  const routesTelling = (word: string) => [
    ...new Set(replies.filter(({ text }) => text.includes(word)).map(({ route }) => route)),
  ];
  expect(routesTelling('app.log')).toEqual(
    expect.arrayContaining(['POST /api/ai-search', 'POST /api/export', 'POST /mcp']),
  );
  const readers = ['POST /api/ai-search', 'POST /api/export', 'GET /api/files', 'GET /api/files/preview', 'POST /mcp'];
  expect(routesTelling('shown line')).toEqual(role === 'viewer' ? [] : expect.arrayContaining(readers));
});

it('tells a viewer without limits no content and no hash, on any route', async () => {
  const replies = await tryEveryRoute(await fleet.as('victor', { role: 'viewer' }));
  expect(replies.filter(({ text }) => /(shown|untold) line|"sha256":"/.test(text))).toEqual([]);
  expect(replies.filter(({ route, status }) => ADMIN_ONLY.test(route) && status !== 403)).toEqual([]);
  expect(replies.some(({ text }) => text.includes('untold-name'))).toBe(true);
});

it('counts nothing from outside the scope', async () => {
  const api = await fleet.as('counter', { role: 'searcher', ...scope });
  const all = await api.search({ query: { paths: [root], type: 'any' } });
  expect(all.files).toEqual(['', '/app.log', '/to-plans', '/to-vault', '/up'].map((name) => `${root}/open${name}`));
  expect(all.of('progress').filter(({ hostsTotal, scanned }) => hostsTotal > 1 || scanned > 5)).toEqual([]);
  const totals = await api.search({ query: { type: 'file', totals: { by: 'host' } } });
  expect(totals.of('totals').flatMap(({ rows }) => rows.map(({ files }) => files))).toEqual([1]);
  expect(await api.json('/api/hosts')).toMatchObject({ hosts: [{ roots: scope.paths, index: { entries: 0 } }] });
});

it('answers alike whether or not a host or path outside the scope exists', async () => {
  const api = await fleet.as('guesser', { role: 'admin', ...scope });
  const searched = async (query: Query) => {
    const stream = await api.search({ query });
    return [
      stream.of('host').map((host) => ({ ...host, searchId: '', elapsedMs: 0 })),
      stream.of('error').map(({ code, message }) => [code, message]),
      stream.done,
    ];
  };
  const aboutHost = async (host: string) => [
    await searched({ hosts: [host] }),
    await reply(api, [`/api/files?host=${host}&path=${root}/open/app.log`]),
    await reply(api, [`/api/hosts/${host}`, { method: 'PATCH', body: { concurrency: 1 } }]),
  ];
  const aboutPath = (directory: string) => async (name: string) => [
    await searched({ paths: [`${root}/${directory}/${name}`] }),
    await searched({ paths: [`${root}/${directory}/${name}*`] }),
    await searched({ paths: [`${root}/${directory}/${name}/below`] }),
    await reply(api, [`/api/files?host=web-01&path=${root}/${directory}/${name}`]),
    await reply(api, [`/api/files/preview?host=web-01&path=${root}/${directory}/${name}`]),
  ];
  const cases = [
    [aboutHost, 'db-01', 'db-02'],
    [aboutPath('vault'), 'plans.log', 'other.log'],
    [aboutPath('open/to-vault'), 'plans.log', 'other.log'],
  ] as const;
  for (const [ask, present, absent] of cases) {
    const anonymous = async (name: string): Promise<unknown> =>
      JSON.parse(JSON.stringify(await ask(name)).replaceAll(name, 'NAME'));
    expect(await anonymous(present)).toEqual(await anonymous(absent));
  }
});

it("lets not even an admin read another's turn or conversation", async () => {
  const other = await fleet.as('second admin', { role: 'admin' });
  const { endedTurn, runningTurn, cursor } = targets;
  const probes: Probe[] = [
    ...[endedTurn, runningTurn].flatMap((id): Probe[] => [
      [`/api/chat/stream?turnId=${id}`],
      [`/api/turns/${id}/export`],
    ]),
    ['/api/ai-search', { body: { query: {} }, headers: { 'last-event-id': cursor } }],
    ['/api/conversations/wide'],
  ];
  expect(await Promise.all(probes.map((probe) => statusOf(other, ...probe)))).toEqual(probes.map(() => 404));
  expect(await other.json('/api/conversations')).toEqual({ conversations: [] });
  expect((await other.search({ query: {}, requestId: 'wide', sessionId: 'wide' })).turnId).not.toBe(endedTurn);
});

it('follows nothing outside the scope, not even through a link that is made meanwhile', async () => {
  const api = await fleet.as('follower', { role: 'searcher', ...scope });
  const stream = await api.open({ query: { paths: [root], follow: true, content: { pattern: 'fresh' } } });
  await stream.readUntil(() => stream.of('progress').some(({ hostsStarted }) => hostsStarted));
  symlinkSync('../vault/plans.log', `${root}/open/late.log`);
  appendFileSync(`${root}/vault/plans.log`, 'fresh untold line\n');
  // A new file shows that the host has looked at the directory again since the link was made.
  appendFileSync(`${root}/open/new.log`, 'fresh shown line\n');
  await stream.readUntil(() => stream.raw.includes('fresh shown line'));
  await api.cancel(stream.turnId);
  expect((await stream.finish()).raw).not.toContain('untold');
});

it('lets an admin see and cancel the running searches of all', async () => {
  const api = await fleet.as('runner', { role: 'searcher', ...scope });
  const stream = await api.open({ query: { follow: true, content: { pattern: 'awaited' } } });
  await stream.readUntil(() => stream.of('tool_call').length);
  const { turns } = await fleet.json<{ turns: RunningTurn[] }>('/api/turns');
  expect(turns.find(({ turnId }) => turnId === stream.turnId)).toMatchObject({
    user: 'runner',
    queries: [{ follow: true }],
  });
  await fleet.cancel(stream.turnId);
  expect((await stream.finish()).done?.outcome).toBe('cancelled');
});
