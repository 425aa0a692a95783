import {
  makeTree,
  removeTrees,
  reply,
  startFleet,
  startScriptedModel,
  until,
  type EventStream,
  type ScriptedModel,
  type TestFleet,
} from '@fleetfind/testkit';

const { chunk, fails, says, searches } = reply;
const VAGUE = 'rummage around for whatever smells odd';
const LOGS = { names: ['*.log'] };
const root = makeTree({ 'open/app.log': 'a private needle\n', 'vault/plans.log': 'needle\n', 'open/a.txt': '' });

let fleet: TestFleet;
let model: ScriptedModel;

beforeAll(async () => {
  model = await startScriptedModel();
  const hosts = { 'web-01': { roots: [root] }, 'db-01': { roots: [root] } };
  fleet = await startFleet({ hosts, env: model.env('small, large') });
});
afterAll(async () => {
  await fleet.stop();
  await model.stop();
  removeTrees();
});

const textOf = (turn: EventStream, source: string) =>
  turn
    .of('delta')
    .map((delta) => (delta.source === source ? delta.content : ''))
    .join('');
const neverEnding = (content: string) => ({ parts: [chunk({ content })], ending: 'hang' as const });

it('does not ask the model about what the rules understood or must refuse', async () => {
  model.play();
  expect((await fleet.search({ message: 'find .log files' })).done).toMatchObject({ outcome: 'complete', total: 4 });
  expect((await fleet.search({ message: 'delete all .log files' })).done?.outcome).toBe('declined');
  expect(model.requests).toEqual([]);
});

it('runs parallel and later searches, then the words of the model, then the computed summary', async () => {
  const needle = { content: { pattern: 'needle' }, hosts: ['db-01'] };
  model.play(searches(LOGS, { names: ['*.txt'] }), searches(needle), says('Mostly ', 'logs.'));
  const turn = await fleet.search({ message: VAGUE });
  expect(turn.of('tool_call').map(({ planner }) => planner)).toEqual(['model', 'model', 'model']);
  expect(turn.done).toMatchObject({ outcome: 'complete', total: 8 });
  expect(turn.text).toMatch(/Mostly logs\.\n\nSearch 1: [^]+Search 3: .*\nFound 2 files with 2 matching lines/);
  expect(JSON.stringify(model.requests)).toContain('vault/plans.log');
  expect(JSON.stringify(model.requests)).not.toContain('private');
});

it('streams the answer to a plain question from the chosen model, and remembers it', async () => {
  const request = { message: 'how does logrotate work?', model: 'large', sessionId: 'questions' };
  let turn: EventStream | undefined;
  model.play(
    says('It renames ', () => until(() => turn?.text.includes('renames')), 'logs.'),
    says('Daily.'),
  );
  turn = await fleet.open(request);
  expect((await turn.finish()).done?.outcome).toBe('answered');
  expect(textOf(turn, 'model')).toBe('It renames logs.');
  await fleet.search({ message: 'and how often would that happen?', sessionId: 'questions' });
  expect(model.requests.map((sent) => sent.model)).toEqual(['large', 'small']);
  expect(model.requests[1]!.messages).toContainEqual({ role: 'assistant', content: 'It renames logs.' });
});

it('names the configured models when another is asked for', async () => {
  expect(await fleet.json('/api/models')).toEqual({ models: ['small', 'large'] });
  const response = await fleet.fetch('/api/plan', { body: { message: VAGUE, model: 'huge' } });
  expect([response.status, await response.json()]).toEqual([
    400,
    { code: 'unknown-model', message: expect.stringContaining('small, large') },
  ]);
});

it('plans by the model without searching', async () => {
  model.play(searches(LOGS));
  expect(await fleet.json('/api/plan', { body: { message: VAGUE } })).toEqual({ query: LOGS, planner: 'model' });
});

it('keeps the hits when the model fails after searching, and fails clearly when it does before', async () => {
  model.play(searches(LOGS), { parts: [chunk({ content: 'I fou' })], ending: 'destroy' }, fails(401, 'no'));
  const after = await fleet.search({ message: VAGUE });
  expect(after.events.slice(-3)).toMatchObject([
    { type: 'error', code: 'model-cut' },
    { type: 'delta', content: expect.stringContaining('Found 4 files') },
    { type: 'done', total: 4 },
  ]);
  const before = await fleet.search({ message: VAGUE });
  expect(before.of('error')).toMatchObject([{ code: 'model-key-refused' }]);
  expect(before.done?.outcome).toBe('failed');
});

it('hangs up on the model when the turn is cancelled', async () => {
  model.play(searches(LOGS), neverEnding('Well'));
  const turn = await (await fleet.open({ message: VAGUE })).readUntil(({ text }) => text.includes('Well'));
  await fleet.cancel(turn.turnId);
  expect((await turn.finish()).done).toMatchObject({ outcome: 'cancelled', total: 4 });
  expect(turn.of('error')).toEqual([]);
  await until(() => model.openReplies === 0);
});

it("holds a model to the caller's hosts, paths and role, whatever it asks for", async () => {
  const viewer = await fleet.as('vera', { role: 'viewer', hosts: ['web-01'], paths: [`${root}/open`] });
  const greedy = searches({ content: { pattern: 'needle' } }, { hosts: ['db-*'] }, { paths: [`${root}/vault`] });
  model.play(greedy, reply.calls(['list_hosts', {}], ['search_files', LOGS]), says('One log.'));
  const turn = await viewer.search({ message: VAGUE });
  expect(turn.of('result').map(({ host, file }) => `${host}:${file}`)).toEqual([`web-01:${root}/open/app.log`]);
  expect(JSON.stringify([model.requests, turn.events])).not.toMatch(/db-01|plans\.log|private/);
});

it('repeats neither a search nor text after its gateway is replaced', async () => {
  model.play(searches(LOGS), neverEnding('Thus far'));
  const cut = await fleet.open({ message: VAGUE, abandonAfterSeconds: 600 });
  await cut.readUntil(({ text }) => text.includes('Thus far'));
  await cut.close();
  await fleet.gateway.stop();
  await fleet.reviveGateway();
  const turn = await (await fleet.attach(cut.turnId)).finish();
  expect(turn.of('tool_call')).toHaveLength(1);
  expect(textOf(turn, 'model')).toBe('Thus far');
  expect(textOf(turn, 'summary')).toMatch(/^\n\nFound 4 files[^]+The model did not finish/);
  expect(model.requests).toHaveLength(2);
});
