import { FleetfindError, queryFields } from '@fleetfind/contracts';
import { reply, startScriptedModel, until, type ScriptedModel, type ScriptedReply } from '@fleetfind/testkit';
import { hit, hostEnd, report } from '../summary/sample-reports';
import { MAX_ROUNDS, MAX_SEARCHES } from './model-task';
import { askModel } from './model-turn';
import { planByModel } from './plan-by-model';
import { clientFor, SampleTask } from './sample-task';
import { estimateTokens } from './token-budget';

const { calls, says, searches } = reply;
const LOGS = { names: ['*.log'] };
const JSON_ONLY = { FLEETFIND_MODEL_TOOLS: 'off' };
const plans = (...queries: object[]) => says(JSON.stringify({ searches: queries }));

let server: ScriptedModel;
let task: SampleTask;
beforeAll(async () => (server = await startScriptedModel()));
beforeEach(() => (task = new SampleTask()));
afterAll(() => server.stop());

function run(replies: ScriptedReply[], env: Record<string, string> = {}): Promise<void> {
  server.play(...replies);
  return askModel(clientFor({ ...server.env(), ...env }), task);
}
const lastTold = () => server.requests.at(-1)!.messages.at(-1)!.content!;
const offeredFields = () => Object.keys(server.requests[0]!.tools![0]!.function.parameters.properties);

describe('calls', () => {
  it('offers every field of a query, but none that reads contents to a viewer', async () => {
    await run([says('Hi.')]);
    expect(offeredFields()).toEqual(Object.keys(queryFields));
    task.mayReadContents = false;
    await run([says('Hi.')]);
    expect(Object.keys(queryFields).filter((field) => !offeredFields().includes(field))).toEqual([
      'content',
      'hash',
      'follow',
    ]);
  });

  it('runs those of one reply at once', async () => {
    const search = task.search.bind(task);
    task.search = async (query) => {
      const found = await search(query);
      await until(() => task.queries.length === 2);
      return found;
    };
    await run([searches(LOGS, { owner: 'bob' }), says('Both.')]);
    expect(task.said).toBe('Both.');
  });

  it('runs them in sequence, each after the last result', async () => {
    await run([calls(['list_hosts', '']), searches({ hosts: ['role=web'] }), says('One.')]);
    expect(JSON.parse(server.requests[1]!.messages.at(-1)!.content!).hosts).toEqual(await task.listHosts());
    expect(JSON.parse(lastTold())).toMatchObject({
      total: 1,
      coverage: { complete: true },
      hits: [{ file: '/var/log/a.log' }],
    });
  });

  it('takes null and an empty list as absent, and runs a repeated search once', async () => {
    await run([searches({ ...LOGS, paths: [], owner: null }), searches(LOGS), says('One.')]);
    expect(task.queries).toEqual([LOGS]);
  });

  it('says so when it leaves searches out', async () => {
    await run([searches(...Array.from({ length: 9 }, (_, minSize) => ({ minSize }))), says('Some.')]);
    expect(task.queries).toHaveLength(MAX_SEARCHES);
    expect(task.errors.map(({ code }) => code)).toEqual(['model-call-limit']);
  });

  it('stops a model that only ever calls', async () => {
    const endless = Array.from({ length: 9 }, (_, minSize) => searches({ minSize }));
    await expect(run(endless)).rejects.toMatchObject({ code: 'model-call-limit' });
    expect(task.queries).toHaveLength(MAX_ROUNDS);
  });
});

describe('repair', () => {
  it.each<[ScriptedReply, string]>([
    [calls(['search_files', '{"names": [']), 'not JSON'],
    [searches({ extension: 'log' }), 'extension'],
    [searches({ paths: ['/var/../root'] }), '..'],
    [searches({ hosts: ['db-09'] }), 'db-09'],
    [calls(['read_file', { host: 'web-01', path: '/etc/passwd' }]), 'no tool'],
  ])('is offered once (%#)', async (invalid, fault) => {
    await run([invalid, searches(LOGS), says('Mended.')]);
    const [call, result] = server.requests[1]!.messages.slice(-2);
    expect(() => JSON.parse(call!.tool_calls![0]!.function.arguments)).not.toThrow();
    expect(result!.content).toContain(fault);
    await expect(run([invalid, invalid, searches(LOGS)])).rejects.toThrow(fault);
    expect(task.queries).toEqual([LOGS]);
  });

  it('may look up the hosts first, but prose is no repair', async () => {
    const unknownHost = searches({ hosts: ['db-09'] });
    await run([unknownHost, calls(['list_hosts', {}]), searches(LOGS), says('Mended.')]);
    expect(task.queries).toEqual([LOGS]);
    await expect(run([unknownHost, calls(['list_hosts', {}]), says('None.')])).rejects.toMatchObject({
      code: 'unknown-host',
    });
  });

  it('is not asked for an outage', async () => {
    task.search = () => Promise.reject(new FleetfindError(503, 'redis-unavailable', 'down'));
    await expect(run([searches(LOGS), says('Hm.')])).rejects.toMatchObject({ code: 'redis-unavailable' });
    expect(server.requests).toHaveLength(1);
  });

  it('works the same through JSON', async () => {
    await run([says('not JSON'), plans(LOGS), says('Mended.')], JSON_ONLY);
    expect(task).toMatchObject({ queries: [LOGS], said: 'Mended.' });
    expect(lastTold()).toContain('/var/log/a.log');
    await expect(run([plans({ minSize: -1 }), plans({ minSize: -2 })], JSON_ONLY)).rejects.toThrow('minSize');
    await expect(run([plans({ minSize: -1 }), plans()], JSON_ONLY)).rejects.toThrow('minSize');
  });
});

describe('what the model sees', () => {
  it.each([{}, JSON_ONLY])('has matching lines only when the operator says so (%j)', async (env) => {
    const script = [env === JSON_ONLY ? plans(LOGS) : searches(LOGS), says('One.')];
    await run(script, env);
    expect(JSON.stringify(server.requests)).not.toContain('private line');
    await run(script, { ...env, FLEETFIND_MODEL_SEND_LINES: 'true' });
    expect(lastTold()).toContain('private line');
  });

  it("has the caller's date, the last query and earlier answers", async () => {
    task.earlier = [
      { message: 'what is an inode?', answer: 'A record.' },
      { message: 'logs', query: LOGS },
    ];
    task.context.previous = LOGS;
    await run([says('Hi.')]);
    const [system, ...rest] = server.requests[0]!.messages.map(({ content }) => content);
    expect(system).toContain('2026-05-02, Saturday, GMT+08:00');
    expect(system).toContain('The last query: {"names":["*.log"]}');
    expect(rest).toEqual(['what is an inode?', 'A record.', task.message]);
  });

  it('has the last search as the turn before the request, when it plans through JSON', async () => {
    task.earlier = [
      { message: 'logs', query: LOGS },
      { message: 'what is an inode?', answer: 'A record.' },
    ];
    await run([plans(), says('Hi.')], JSON_ONLY);
    const told = server.requests[0]!.messages.map(({ content }) => content);
    expect(told.slice(-3)).toEqual(['logs', JSON.stringify({ searches: [LOGS] }), task.message]);
  });

  it('fits a small context with 1,000 hosts, and keeps the counts and coverage', async () => {
    const names = Array.from({ length: 1_000 }, (_, index) => `host-${index}`);
    task.context.hosts = names.map((name) => ({ name, labels: { rack: name } }));
    task.earlier = names.map((message) => ({ message, answer: '答'.repeat(100) }));
    task.found = report({
      hosts: names.map((name, index) => hostEnd(name, index ? { hits: 50 } : { state: 'offline' })),
      sample: names.slice(0, 50).map((name) => hit(name, '/var/log/a.log')),
    });
    await run([searches(LOGS), searches({ owner: 'bob' }), says('Many.')], { FLEETFIND_MODEL_PROVIDER: 'ollama' });
    const { messages, tools, max_tokens } = server.requests.at(-1)!;
    expect(estimateTokens([messages, tools]) + Number(max_tokens)).toBeLessThanOrEqual(4_096);
    const result = JSON.parse(lastTold());
    expect(result).toMatchObject({
      total: 49_950,
      coverage: { complete: false, hosts: { complete: 999, offline: 1 } },
    });
    expect(result.hits.length + result.hitsNotShown).toBe(49_950);
  });

  it('is never a request that the server would cut silently', async () => {
    task.message = '找'.repeat(4_000);
    await expect(run([], { FLEETFIND_MODEL_PROVIDER: 'ollama' })).rejects.toMatchObject({ code: 'model-context-full' });
    expect(server.requests).toEqual([]);
  });
});

it('streams a plain answer before the model has finished, also without tools', async () => {
  const answer = says('Logrotate ', () => until(() => task.said), 'renames logs.');
  await run([plans(), answer], JSON_ONLY);
  expect(task).toMatchObject({ queries: [], said: 'Logrotate renames logs.' });
});

it('hangs up on a model without tools that recites its results, and shows that it did', async () => {
  await run(
    [plans(LOGS), { parts: Array(100).fill(reply.chunk({ content: 'And one. ' })), ending: 'hang' }],
    JSON_ONLY,
  );
  expect(task.said).toMatch(/^(And one\. )+…$/);
  await until(() => server.openReplies === 0);
});

it('plans without searching or asking for a summary', async () => {
  const { model, message, language, context, earlier, signal } = task;
  const planning = { model, message, language, context, earlier, signal, listHosts: () => task.listHosts() };
  server.play(searches({ content: { pattern: 'x' } }), searches(LOGS));
  expect(await planByModel(clientFor(server.env()), { ...planning, mayReadContents: false })).toEqual([LOGS]);
  expect(server.requests).toHaveLength(2);
});
