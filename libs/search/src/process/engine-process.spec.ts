import { makeTree, removeTrees } from '@fleetfind/testkit';
import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { getPriority } from 'node:os';
import { startEngine } from '../index';
import { closeEngines, ENTRY, TestEngine, until } from '../testing/test-engine';

afterEach(closeEngines);
afterAll(removeTrees);

function isAlive(pid: number): boolean {
  try {
    return !/^State:\sZ/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'));
  } catch {
    return false;
  }
}

test('the index is built unasked, and every thread runs at low priority', async () => {
  const engine = new TestEngine([makeTree({ 'a/b': '', c: '' })]);
  expect(engine.engine.status()).toEqual({ state: 'building', entries: 0 });
  const threads = readdirSync(`/proc/${await engine.pid()}/task`);
  expect(engine.engine.status()).toEqual({ state: 'ready', entries: 3 });
  for (const thread of threads) {
    expect(getPriority(Number(thread))).toBeGreaterThanOrEqual(10);
    expect(execFileSync('ionice', ['-p', thread], { encoding: 'utf8' }).trim()).toBe('best-effort: prio 7');
    expect(execFileSync('chrt', ['-p', thread], { encoding: 'utf8' })).toContain('SCHED_BATCH');
  }
});

test('a crash fails the running search, and the next one gets a new process', async () => {
  const engine = new TestEngine([makeTree({ file: '' })]);
  const pid = await engine.pid();
  process.kill(pid, 'SIGSTOP');
  const running = engine.search({});
  process.kill(pid, 'SIGKILL');
  expect(await running).toMatchObject({ state: 'failed', reason: expect.stringContaining('SIGKILL') });
  expect(await engine.search({})).toMatchObject({ state: 'complete', files: { length: 1 } });
});

test('a hung engine can still be cancelled, and is then replaced', async () => {
  const engine = new TestEngine([makeTree({ file: '' })]);
  const pid = await engine.pid();
  process.kill(pid, 'SIGSTOP');
  expect((await engine.search({}, { signal: AbortSignal.timeout(10) })).state).toBe('timeout');
  expect(await engine.search({})).toMatchObject({
    state: 'failed',
    reason: expect.stringContaining('stopped answering'),
  });
  await until(() => !isAlive(pid));
  expect((await engine.search({})).state).toBe('complete');
});

test('closing ends the process, and later searches fail', async () => {
  const engine = new TestEngine([makeTree()]);
  const pid = await engine.pid();
  await engine.close();
  await until(() => !isAlive(pid));
  expect((await engine.search({})).state).toBe('failed');
});

test('the engine ends when its channel closes, as it does when the agent dies', async () => {
  const child = fork(ENTRY, { detached: true, serialization: 'advanced', execArgv: [] });
  child.send({ type: 'settings', settings: { roots: [makeTree()], privatePaths: [] } });
  await once(child, 'message');
  child.disconnect();
  expect(await once(child, 'exit')).toEqual([null, 'SIGKILL']);
});

test('an engine that cannot start says why', async () => {
  const engine = startEngine('/nothing/engine.js', { roots: ['/etc'], privatePaths: [] });
  const observer = { batch: async () => {}, scanned: () => {}, following: () => {} };
  const end = await engine.search(
    { kind: 'search', scope: { contents: true }, query: {} },
    observer,
    new AbortController().signal,
  );
  await engine.close();
  expect(end).toMatchObject({ state: 'failed', reason: expect.stringContaining('Cannot find module') });
});
