import { reply, startScriptedModel, until, type ScriptedModel, type ScriptedReply } from '@fleetfind/testkit';
import { setTimeout as delay } from 'node:timers/promises';
import { askModel } from './model-turn';
import { clientFor, SampleTask } from './sample-task';

const { chunk, DONE, fails, frame, says, streams } = reply;
const start = chunk({ content: 'Half an ans' });
const wholeCall = { tool_calls: [{ index: 0, id: 'a', function: { name: 'search_files', arguments: '{}' } }] };

let server: ScriptedModel;
let task: SampleTask;
beforeEach(async () => {
  server = await startScriptedModel();
  server.splitsBytes = true;
  task = new SampleTask();
});
afterEach(() => server.stop());

function run(replies: ScriptedReply[], env: Record<string, string> = {}): Promise<void> {
  server.play(...replies);
  return askModel(clientFor({ ...server.env(), ...env }), task);
}

const notStreamed = JSON.stringify({ choices: [{ message: { content: 'Hi' }, finish_reason: 'stop' }] });

it.each<[string, ScriptedReply, string, string]>([
  ['a clean end without a finish reason', { parts: [start] }, 'model-cut', 'ended before'],
  ['an end inside a frame', { parts: [start, start.slice(0, 30)] }, 'model-cut', 'ended before'],
  ['a broken connection', { parts: [start], ending: 'destroy' }, 'model-cut', 'ended before'],
  [
    'a plain JSON reply',
    { parts: [notStreamed], headers: { 'content-type': 'application/json' } },
    'model-cut',
    'streaming',
  ],
  ['a frame that is not JSON', { parts: ['data: {oops\n\n'] }, 'model-cut', 'ended before'],
  ['an error line', { parts: [start, 'error: {"message":"full"}\n\n', DONE] }, 'model-cut', 'ended before'],
  ["Ollama's empty chunk", { parts: [start, chunk({ content: '' }), DONE] }, 'model-cut', 'ended before'],
  ['a call that never finishes', { parts: [chunk(wholeCall), DONE] }, 'model-cut', 'ended before'],
  ['a call cut by the token limit', streams([wholeCall], 'length'), 'model-cut', 'token limit'],
  [
    'a nested error',
    { parts: [start, frame({ error: { message: 'out of memory' } })] },
    'model-failed',
    'out of memory',
  ],
  ["TGI's error string", { parts: [frame({ error: 'overloaded' })] }, 'model-failed', 'overloaded'],
  ['a flat error', { parts: [frame({ object: 'error', message: 'too long' }), DONE] }, 'model-failed', 'too long'],
  ['a content filter', streams([wholeCall], 'content_filter'), 'model-failed', 'content_filter'],
  ['a refused key', fails(401, 'Incorrect key: scripted-model-key'), 'model-key-refused', 'OPENAI_API_KEY'],
  ['an echo of the key', fails(400, 'bad header scripted-model-key'), 'model-failed', 'bad header [key]'],
  ['an unknown model', fails(404, 'no such model'), 'model-not-found', 'FLEETFIND_MODEL'],
])('fails clearly on %s, and searches nothing', async (_, broken, code, words) => {
  await expect(run([broken])).rejects.toMatchObject({ code, message: expect.stringContaining(words) });
  expect(task.queries).toEqual([]);
});

it('shows the text of a cut answer, but not cut reasoning', async () => {
  await expect(run([{ parts: [start] }])).rejects.toThrow();
  await expect(run([{ parts: [chunk({ content: '<think>hidden' })] }])).rejects.toThrow();
  expect(task.said).toBe('Half an ans');
});

it('tries once more after a passing failure, and only once', async () => {
  await run([fails(503, 'loading'), says('Yes.')]);
  expect(task.said).toBe('Yes.');
  await expect(run([fails(429, 'slow'), fails(429, 'slow'), says('No.')])).rejects.toMatchObject({
    code: 'model-busy',
  });
  expect(server.requests).toHaveLength(2);
});

it('says when the server cannot be reached', async () => {
  const gone = await startScriptedModel();
  const env = gone.env();
  await gone.stop();
  await expect(run([], env)).rejects.toMatchObject({ code: 'model-unreachable' });
});

it.each<[string, ScriptedReply]>([
  ['before its headers', { parts: [], ending: 'hang' }],
  ['within its reply', { parts: [start], ending: 'hang' }],
  ['by asking for a later retry', { ...fails(429, 'later'), headers: { 'retry-after': '2' } }],
])('gives up on a server that falls silent %s', async (_, silent) => {
  server.splitsBytes = false;
  await expect(run([silent], { FLEETFIND_MODEL_IDLE_SECONDS: '0.3' })).rejects.toMatchObject({
    code: 'model-timeout',
    message: expect.stringContaining('FLEETFIND_MODEL_IDLE_SECONDS'),
  });
  await until(() => server.openReplies === 0);
});

it('gives up on a server that never stops talking', async () => {
  const drip = says(...Array.from({ length: 100 }, () => ['more ', () => delay(10)]).flat());
  await expect(run([drip], { FLEETFIND_MODEL_TOTAL_SECONDS: '0.3' })).rejects.toThrow('FLEETFIND_MODEL_TOTAL_SECONDS');
});

it('hangs up when the turn is stopped, and does not take that for an end', async () => {
  const running = run([{ parts: [start], ending: 'hang' }]);
  await until(() => task.said);
  task.stop.abort(new Error('stopped'));
  await expect(running).rejects.toThrow('stopped');
  await until(() => server.openReplies === 0);
});
