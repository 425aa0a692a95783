import { reply, startScriptedModel, type ScriptedModel, type ScriptedReply } from '@fleetfind/testkit';
import { askModel } from './model-turn';
import { providerAt } from './providers';
import { clientFor, SampleTask } from './sample-task';

const { chunk, DONE, frame, says, streams } = reply;
const FIRST = { names: ['*日志*'] };
const SECOND = { paths: ['/etc'] };
const [first, second] = [JSON.stringify(FIRST), JSON.stringify(SECOND)];

let server: ScriptedModel;
beforeAll(async () => {
  server = await startScriptedModel();
  server.splitsBytes = true;
});
afterAll(() => server.stop());

async function run(replies: ScriptedReply[], env: Record<string, string> = {}, task = new SampleTask()) {
  server.play(...replies);
  await askModel(clientFor({ ...server.env(), ...env }), task);
  return task;
}

const opens = (args: unknown, fields: object = {}) => ({
  tool_calls: [{ ...fields, function: { name: 'search_files', arguments: args } }],
});
const continues = (args: string, fields: object = {}) => ({
  tool_calls: [{ ...fields, function: { arguments: args } }],
});

describe('tool calls', () => {
  it.each<[string, ScriptedReply]>([
    ['OpenAI: fragments by index', reply.searches(FIRST, SECOND)],
    [
      'OpenAI: interleaved, and finished with stop',
      streams([
        opens('', { index: 0, id: 'a' }),
        opens('', { index: 1, id: 'b' }),
        continues(first, { index: 0 }),
        continues(second, { index: 1 }),
      ]),
    ],
    ['Ollama: whole, without index', streams([opens(first, { id: 'a' }), opens(second, { id: 'b' })])],
    [
      'Ollama: whole, all at index zero',
      streams([opens(first, { index: 0, id: 'a' }), opens(second, { index: 0, id: 'b' })]),
    ],
    ['whole, with neither index nor id', streams([opens(first), opens(second)])],
    [
      'DashScope: continuations with an empty id and name',
      streams([
        opens(first.slice(0, 5), { index: 0, id: 'a' }),
        { tool_calls: [{ index: 0, id: '', function: { name: '', arguments: first.slice(5) } }] },
        opens(second, { index: 1, id: 'b' }),
        { tool_calls: [{ index: 1, id: '', function: { arguments: null } }] },
      ]),
    ],
    ['vLLM: no ids', streams([opens('', { index: 0 }), continues(first, { index: 0 }), opens(second, { index: 1 })])],
    [
      'llama.cpp: text in the opening delta, and an object',
      streams([
        opens('{', { index: 0, id: 'a' }),
        continues(first.slice(1), { index: 0 }),
        opens(SECOND, { index: 1, id: 'b' }),
      ]),
    ],
    [
      'TGI: a constant id and name in every fragment',
      streams(
        Array.from(first + second, (text) => opens(text, { index: 0, id: '0' })),
        'eos_token',
      ),
    ],
  ])('reads %s', async (_, calls) => {
    const task = await run([calls, says('两个', '都找到了。')]);
    expect(task.queries).toEqual([FIRST, SECOND]);
    expect(task.said).toBe('两个都找到了。');
    const [call, ...results] = server.requests[1]!.messages.slice(2);
    const ids = call!.tool_calls!.map(({ id }) => id);
    expect(new Set(ids.filter(Boolean)).size).toBe(2);
    expect(results.map(({ tool_call_id }) => tool_call_id)).toEqual(ids);
  });

  it('passes over comments and usage chunks', async () => {
    const usage = frame({ choices: [], usage: { total_tokens: 9 } });
    const parts = [': keep-alive\n\n', usage, chunk({ content: 'Yes.' }, 'stop'), usage, DONE];
    expect((await run([{ parts }])).said).toBe('Yes.');
  });
});

describe('reasoning', () => {
  it.each<[string, ScriptedReply]>([
    ['reasoning_content', streams([{ reasoning_content: 'hidden', content: null }, { content: 'Shown <b>.' }])],
    ['reasoning', streams([{ reasoning: 'hidden', content: '' }, { content: 'Shown <b>.' }])],
    ['split tags', says(...Array.from('\n<think>hidden</think>\n\nShown <b>.'))],
    ['a closing tag alone', says('Okay', ...Array.from(', hidden</think>\n\nShown <b>.'))],
  ])('is not shown when it comes as %s', async (_, answer) => {
    expect((await run([answer])).said).toBe('Shown <b>.');
  });

  it('goes back to DeepSeek with the calls that it led to', async () => {
    await run([streams([{ reasoning_content: 'why' }, opens(first, { index: 0, id: 'a' })]), says('Done.')]);
    expect(server.requests[1]!.messages[2]).toMatchObject({ role: 'assistant', reasoning_content: 'why' });
  });
});

describe('requests', () => {
  it.each([
    ['https://api.openai.com/v1', 'openai'],
    ['https://api.deepseek.com', 'deepseek'],
    ['https://dashscope-intl.aliyuncs.com/compatible-mode/v1', 'qwen'],
    ['http://gpu-01:11434/v1', 'ollama'],
    ['https://notopenai.com/v1', 'generic'],
  ])('knows %s as %s', (url, provider) => {
    expect(providerAt(url)).toBe(provider);
  });

  const noThinking = { chat_template_kwargs: { enable_thinking: false } };
  it.each([
    ['openai', { max_completion_tokens: 4_096 }],
    ['deepseek', { max_tokens: 4_096, temperature: 0, thinking: { type: 'disabled' } }],
    ['qwen', { max_tokens: 4_096, temperature: 0, parallel_tool_calls: true }],
    ['ollama', { max_tokens: 1_024, temperature: 0 }],
    ['vllm', { max_tokens: 2_048, temperature: 0, ...noThinking }],
    ['llama.cpp', { max_tokens: 1_024, temperature: 0, parallel_tool_calls: true, ...noThinking }],
    ['tgi', { max_tokens: 1_024, temperature: 0 }],
  ])('sends %s only the fields that it takes', async (provider, fields) => {
    await run([says('Yes.')], { FLEETFIND_MODEL_PROVIDER: provider });
    const { messages: _, tools, ...rest } = server.requests[0]!;
    expect(rest).toEqual({ model: 'scripted', stream: true, ...fields });
    expect(JSON.stringify(tools)).not.toMatch(/"(\$ref|strict|maxLength|maximum)"/);
  });

  const schema = expect.objectContaining({ required: ['searches'] });
  it.each([
    ['llama.cpp', { type: 'json_schema', json_schema: { name: 'plan', schema } }],
    ['deepseek', { type: 'json_object' }],
    ['tgi', { type: 'json_object', value: schema }],
  ])('constrains JSON as %s does', async (provider, format) => {
    const env = { FLEETFIND_MODEL_PROVIDER: provider, FLEETFIND_MODEL_TOOLS: 'off' };
    const task = await run([says(`\`\`\`json\n{"searches":[${first}]}\n\`\`\``), says('Found.')], env);
    expect(server.requests[0]).not.toHaveProperty('tools');
    expect(server.requests[0]!.response_format).toEqual(format);
    expect(task).toMatchObject({ queries: [FIRST], said: 'Found.' });
  });
});

describe('a server that takes no tools', () => {
  const inJson = [says(`{"searches":[${first}]}`), says('Found.')];
  const offeredTools = () => server.requests.map(({ tools }) => Boolean(tools));
  afterEach(() => (server.properties = undefined));

  it.each([
    'registry.ollama.ai/library/gemma:2b does not support tools',
    '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set',
  ])('is asked for JSON from then on: %s', async (message) => {
    const client = clientFor(server.env());
    const task = new SampleTask();
    server.play(reply.fails(400, message), ...inJson, ...inJson);
    await askModel(client, task);
    await askModel(client, task);
    expect(offeredTools()).toEqual([true, false, false, false, false]);
    expect(task.queries).toEqual([FIRST, FIRST]);
  });

  it('is found out when it is llama.cpp and drops them silently', async () => {
    server.properties = { chat_template_caps: { supports_tools: false } };
    const task = await run([{ ...says('I cannot see your files.'), headers: { server: 'llama.cpp' } }, ...inJson]);
    expect(task).toMatchObject({ queries: [FIRST], said: 'Found.' });
    await run(inJson, { FLEETFIND_MODEL_PROVIDER: 'llama.cpp' });
    expect(offeredTools()).toEqual([false, false]);
  });
});
