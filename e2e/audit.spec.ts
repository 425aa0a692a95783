import type { AuditEntry, AuditPage, Usage } from '@fleetfind/contracts';
import { makeTree, removeTrees, startFleet, type TestFleet } from '@fleetfind/testkit';
import { CookieClient, signedIn, statusOf } from './cookie-client';

const password = 'correct horse battery';
const root = makeTree({ '日志.log': 'needle\n', 'other.log': 'hay\n' });
const file = `${root}/日志.log`;
let fleet: TestFleet;
let turnId: string;

const entriesOf = async (filter: string) => (await fleet.json<AuditPage>(`/api/audit?${filter}`)).entries.reverse();

beforeAll(async () => {
  fleet = await startFleet({ hosts: { 'web-01': { roots: [root] } } });
  await fleet.json('/api/users', { body: { name: 'ada', role: 'searcher', password } });
  await new CookieClient(fleet.url).fetch('/api/sign-in', { body: { name: 'ada', password: 'wrong' } });
  const ada = await signedIn(fleet.url, { name: 'ada', password });
  turnId = (await ada.search({ message: 'find all log files' })).turnId;
  await ada.search({ query: { names: ['none'] } });
  await ada.search({ message: 'delete all log files' });
  const target = new URLSearchParams({ host: 'web-01', path: file }).toString();
  await ada.json(`/api/files/preview?${target}`);
  await (await ada.fetch(`/api/files?${target}`)).text();
  for (const action of ['opened', 'copied', 'copied']) {
    await ada.json('/api/usage/interactions', { body: { turnId, host: 'web-01', file, action } });
  }
  await ada.json('/api/sign-out', { method: 'POST' });
  await fleet.json('/api/hosts/web-01', { method: 'PATCH', body: { concurrency: 2 } });
});

afterAll(async () => {
  await fleet.stop();
  removeTrees();
});

it('records sign-ins, searches, files and administration', async () => {
  expect(await entriesOf('category=refusal')).toMatchObject([{ actor: 'ada', details: { address: '127.0.0.1' } }]);
  expect(await entriesOf('category=sign-in')).toMatchObject([
    { actor: 'ada', action: 'session.open', details: { method: 'password', address: '127.0.0.1' } },
    { actor: 'ada', action: 'session.close' },
  ]);
  expect(await entriesOf('category=search')).toMatchObject([
    {
      actor: 'ada',
      details: { turnId, planner: 'rules', hosts: 1, query: { names: expect.arrayContaining(['*.log']) } },
    },
    { actor: 'ada', details: { planner: 'user', query: { names: ['none'] } } },
  ]);
  expect(await entriesOf('category=file')).toMatchObject(
    ['file.preview', 'file.download'].map((action) => ({
      actor: 'ada',
      action,
      details: { host: 'web-01', path: file },
    })),
  );
  expect((await entriesOf('category=administration')).map(({ action }) => action)).toEqual([
    'token.preset',
    'join-token.create',
    'host.enrol',
    'user.create',
    'host.change',
  ]);
});

it("leaves a request's words with its owner", async () => {
  expect(await entriesOf('text=all log files')).toEqual([]);
});

it('exports what the filter selects, and records that', async () => {
  const ndjson = await (await fleet.fetch('/api/audit/export?format=ndjson&actor=ada')).text();
  const exported = ndjson
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line) as AuditEntry);
  expect(exported.reverse()).toEqual(await entriesOf('actor=ada'));

  const csv = Buffer.from(await (await fleet.fetch('/api/audit/export?action=file.download')).arrayBuffer()).toString();
  const [download] = await entriesOf('action=file.download');
  expect(csv).toBe(
    '\uFEFF"time","category","actor","action","details"\r\n' +
      `"${download!.time}","file","ada","file.download","{""host"":""web-01"",""path"":""${file}""}"\r\n`,
  );
  expect(await entriesOf('action=audit.export')).toHaveLength(2);
});

it.each(['cursor=nonsense', 'since=yesterday', 'limit=0', 'user=ada'])('refuses the filter %s', async (filter) => {
  expect(await statusOf(fleet, `/api/audit?${filter}`)).toBe(400);
});

it('adds up usage', async () => {
  const usage = await fleet.json<Usage>('/api/usage?days=7&timeZone=Asia/Shanghai');
  expect(usage).toMatchObject({
    total: { searches: 2, empty: 1, hits: 2, opened: 1, copied: 2 },
    outcomes: { complete: 2, declined: 1 },
    users: [{ name: 'ada', searches: 2 }],
    files: [{ host: 'web-01', file, opened: 1, copied: 2 }],
  });
  expect(usage.days).toHaveLength(7);
  expect(usage.total.firstHitMs!.p95).toBeLessThanOrEqual(usage.total.durationMs!.p95);
  expect(usage.keptSince).toBeUndefined();
});

it("takes no interaction with another's turn", async () => {
  const body = { turnId, host: 'web-01', file, action: 'opened' };
  expect(await statusOf(fleet, '/api/usage/interactions', { body })).toBe(404);
});

it('serves Prometheus metrics, which name no user, host or file', async () => {
  await statusOf(fleet, '/api/users/ada/none');
  const response = await (await fleet.as('prometheus', { role: 'viewer' })).fetch('/metrics');
  const text = await response.text();
  expect(response.headers.get('content-type')).toMatch(/^text\/plain; version=0\.0\.4/);
  expect(text.split('\n')).toEqual(
    expect.arrayContaining([
      'fleetfind_hosts{state="online"} 1',
      'fleetfind_turns_total{outcome="complete"} 2',
      'fleetfind_searches_total{planner="rules"} 1',
      'fleetfind_hits_total 2',
      'fleetfind_first_hit_seconds_count 1',
      'fleetfind_running_turns 0',
      'fleetfind_http_requests_total{method="POST",route="/api/ai-search",status="200"} 3',
      'fleetfind_http_requests_total{method="POST",route="/api/sign-in",status="401"} 1',
    ]),
  );
  expect(text).not.toMatch(/\bada\b|web-01|日志/);
});
