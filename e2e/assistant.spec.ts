import type { ModelList, PlanResponse } from '@fleetfind/contracts';
import { makeTree, removeTrees, startFleet, type TestFleet } from '@fleetfind/testkit';
import { rmSync, writeFileSync } from 'node:fs';

let fleet: TestFleet;
const root = makeTree({ 'nginx/access.log': 'GET /\n', 'nginx/error.log': 'timeout\n', 'notes.txt': '' });

beforeAll(async () => {
  // A key alone must not turn a model on.
  const env = { OPENAI_API_KEY: 'unused', OPENAI_BASE_URL: 'not even a URL' };
  fleet = await startFleet({ hosts: { 'web-01': { roots: [root] }, 'db-01': { roots: [root] } }, env });
});
afterAll(async () => {
  await fleet.stop();
  removeTrees();
});

it.each([
  ['find .log files', 'Found 4 files on 2 hosts.'],
  ['找 .log 文件', '在 2 台主机上找到 4 个文件。'],
])('answers "%s" by the rules, and closes with the computed summary', async (message, counts) => {
  const turn = await fleet.search({ message });
  expect(turn.of('tool_call')).toMatchObject([{ planner: 'rules', args: { names: ['*.log'] } }]);
  expect(turn.events.slice(-2)).toMatchObject([
    { type: 'delta', source: 'summary', content: expect.stringContaining(counts) },
    { type: 'done', outcome: 'complete', total: 4 },
  ]);
  expect(turn.text).toContain(`${root}/nginx`);
});

it('states the limit on lines that held for a request of every hit', async () => {
  const log = `${root}/long.txt`;
  writeFileSync(log, 'x\n'.repeat(10_001));
  const turn = await fleet.search({ query: { paths: [log], content: { pattern: 'x' } }, everyHit: true });
  rmSync(log);
  expect(turn.text).toContain('more matching lines than the 10,000 shown');
});

it.each(['delete all .log files', 'how does logrotate work?'])('declines "%s" without a model', async (message) => {
  const turn = await fleet.search({ message });
  expect(turn.done?.outcome).toBe('declined');
  expect(turn.of('tool_call')).toEqual([]);
  expect(turn.of('delta').at(-1)?.source).toBe('summary');
});

it('has no models, and says so when one is asked for', async () => {
  expect(await fleet.json<ModelList>('/api/models')).toEqual({ models: [] });
  const turn = await fleet.search({ message: 'find .log files', model: 'gpt' });
  expect(turn.of('error')).toMatchObject([
    { code: 'unknown-model', message: expect.stringContaining('FLEETFIND_MODEL') },
  ]);
  expect(turn.done?.outcome).toBe('failed');
});

it('saves a search when told to, but not when only planning', async () => {
  const request = { message: 'save this search as my-logs', sessionId: 'saving' };
  await fleet.search({ ...request, message: 'find .log files' });
  expect(await fleet.json('/api/plan', { body: request })).toMatchObject({ action: { kind: 'save' } });
  expect(await fleet.json('/api/saved-searches')).toEqual({ savedSearches: [] });
  expect((await fleet.search(request)).text).toContain('Saved this search as "my-logs".');
  expect((await fleet.search({ message: 'run saved search my-logs' })).files).toHaveLength(4);
});

it("plans within the caller's rights", async () => {
  const viewer = await fleet.as('vera', { role: 'viewer', hosts: ['web-*'] });
  const plan = (message: string) => viewer.json<PlanResponse>('/api/plan', { body: { message } });
  expect(await plan('find .log files on web-01')).toEqual({
    planner: 'rules',
    query: { hosts: ['web-01'], names: ['*.log'] },
  });
  expect(await plan('files containing timeout')).toEqual({
    query: null,
    reason: expect.stringContaining('searcher role'),
  });
  expect(JSON.stringify(await plan('find .log files on the db hosts'))).not.toContain('db-01');
});
