import { makeTree, removeTrees } from '@fleetfind/testkit';
import { execFileSync, spawn } from 'node:child_process';
import * as fs from 'node:fs';
import { linux } from '../sys/linux';
import { closeEngines, TestEngine, until } from '../testing/test-engine';

afterEach(closeEngines);
afterAll(removeTrees);

function watchCount(pid: number): number {
  const infos = fs.readdirSync(`/proc/${pid}/fdinfo`).map((fd) => fs.readFileSync(`/proc/${pid}/fdinfo/${fd}`, 'utf8'));
  return infos.join('').match(/^inotify wd/gm)?.length ?? 0;
}

const directories = (count: number): Record<string, string> =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`d${index}/file`, '']));

test('a file created, renamed or deleted just before a search is right in it, 1,000 times out of 1,000', async () => {
  const root = makeTree(directories(10));
  const engine = await new TestEngine([root]).ready();
  let current: string | undefined;
  for (let round = 0; round < 1_000; round++) {
    const next = round % 3 === 2 ? undefined : `${root}/d${round % 10}/probe-${round}`;
    if (current && next) fs.renameSync(current, next);
    else if (current) fs.rmSync(current);
    else if (next) fs.writeFileSync(next, '');
    current = next;
    expect((await engine.search({ names: ['probe-*'] })).files).toEqual(next ? [next] : []);
  }
}, 180_000);

test('changes that overflow the event queue are not missed', async () => {
  const root = makeTree({ 'busy/a': '', 'quiet/': '' });
  const engine = new TestEngine([root]);
  const pid = await engine.pid();
  const queueLength = Number(fs.readFileSync('/proc/sys/fs/inotify/max_queued_events'));
  process.kill(pid, 'SIGSTOP');
  await until(() => /^State:\sT/m.test(fs.readFileSync(`/proc/${pid}/status`, 'utf8')));
  for (let events = 0; events <= queueLength; events += 4) {
    fs.renameSync(`${root}/busy/a`, `${root}/busy/b`);
    fs.renameSync(`${root}/busy/b`, `${root}/busy/a`);
  }
  fs.writeFileSync(`${root}/quiet/unannounced`, '');
  process.kill(pid, 'SIGCONT');
  expect((await engine.search({})).files).toEqual([`${root}/busy/a`, `${root}/quiet/unannounced`]);
  fs.writeFileSync(`${root}/quiet/later`, '');
  expect((await engine.search({ names: ['later'] })).files).toHaveLength(1);
});

test('watches are kept within their limit, and given back with their directories', async () => {
  const root = makeTree(directories(30));
  const [ample, scarce] = [new TestEngine([root]), new TestEngine([root], { cache: { maxWatches: 5 } })];
  expect([watchCount(await ample.pid()), watchCount(await scarce.pid())]).toEqual([31, 5]);
  const away = makeTree();
  for (let index = 0; index < 10; index++) fs.renameSync(`${root}/d${index}`, `${away}/d${index}`);
  expect((await ample.search({})).files).toHaveLength(20);
  expect(watchCount(await ample.pid())).toBe(21);
});

test('past the size cap the rest is walked live', async () => {
  const root = makeTree(directories(100));
  const engine = await new TestEngine([root], { cache: { maxEntries: 130 } }).ready();
  expect(await engine.search({})).toMatchObject({ state: 'complete', scanned: 200, files: { length: 100 } });
  expect(engine.engine.status()).toEqual({ state: 'ready', entries: 130 });
});

test('a directory that is replaced while still held open is read anew', async () => {
  const root = makeTree({ 'held/': '' });
  const engine = await new TestEngine([root]).ready();
  const fd = fs.openSync(`${root}/held`, 'r');
  fs.rmdirSync(`${root}/held`);
  fs.mkdirSync(`${root}/held`);
  fs.writeFileSync(`${root}/held/new`, '');
  expect((await engine.search({ paths: [`${root}/held`] })).files).toEqual([`${root}/held/new`]);
  expect((await engine.search({})).files).toEqual([`${root}/held/new`]);
  fs.closeSync(fd);
});

test('a root whose unwatched parent was replaced is read anew', async () => {
  const home = makeTree({ 'live/root/d/old': '', 'next/root/d/new': '' });
  const engine = await new TestEngine([`${home}/live/root`]).ready();
  fs.renameSync(`${home}/live`, `${home}/past`);
  fs.renameSync(`${home}/next`, `${home}/live`);
  expect((await engine.search({ paths: [`${home}/live/root/d`] })).files).toEqual([`${home}/live/root/d/new`]);
  expect((await engine.search({})).files).toEqual([`${home}/live/root/d/new`]);
});

test('sizes are right after a write through a hard link elsewhere, which raises no event', async () => {
  const home = makeTree({ 'root/file': '' });
  const engine = await new TestEngine([`${home}/root`]).ready();
  fs.linkSync(`${home}/root/file`, `${home}/alias`);
  fs.appendFileSync(`${home}/alias`, '12345');
  expect((await engine.search({ minSize: 5 })).hits).toMatchObject([{ 2: 5 }]);
});

test('a size and time are right after a write through mmap, which raises no event', async () => {
  const root = makeTree({ 'd/mapped': 'old' });
  const path = `${root}/d/mapped`;
  const fd = fs.openSync(path, 'r+');
  const [READ_WRITE, SHARED, SYNC] = [3, 1, 4];
  type Call = (...args: (number | string)[]) => number;
  const mmap = linux!.bind<Call>('intptr_t mmap(intptr_t, size_t, int, int, int, long)');
  const address = mmap(0, 4_096, READ_WRITE, SHARED, fd, 0);
  fs.futimesSync(fd, 1_000, 1_000);
  const engine = await new TestEngine([root]).ready();
  expect((await engine.search({})).hits).toMatchObject([{ 2: 3, 3: 1_000_000 }]);
  fs.ftruncateSync(fd, 7);
  fs.futimesSync(fd, 1_000, 1_000);
  expect((await engine.search({ modifiedAfter: 2_000_000 })).hits).toEqual([]);
  linux!.bind<Call>('intptr_t memcpy(intptr_t, const char *, size_t)')(address, 'written', 7);
  linux!.bind<Call>('int msync(intptr_t, size_t, int)')(address, 4_096, SYNC);
  const { hits } = await engine.search({ modifiedAfter: 2_000_000 });
  linux!.bind<Call>('int munmap(intptr_t, size_t)')(address, 4_096);
  fs.closeSync(fd);
  expect(fs.readFileSync(path, 'utf8')).toBe('written');
  expect(hits).toMatchObject([{ 0: path, 2: 7, 3: Math.floor(fs.statSync(path).mtimeMs) }]);
});

test('a tree that is ruled out at one go still shows changes, and keeps to depths, exclusions and other paths', async () => {
  const root = makeTree({ 'a/one': '', 'a/b/two': '', 'a/b/c/three': '' });
  const engine = await new TestEngine([root]).ready();
  const [one, two, three, four] = ['one', 'b/two', 'b/c/three', 'b/c/four'].map((path) => `${root}/a/${path}`);
  expect(await engine.search({ names: ['three'] })).toMatchObject({ files: [three], scanned: 6 });
  expect((await engine.search({ maxDepth: 3 })).files).toEqual([two, one]);
  expect((await engine.search({ exclude: ['c'] })).files).toEqual([two, one]);
  expect((await engine.search({ paths: [root, `${root}/a/b/c`] })).files).toEqual([three, two, one]);
  fs.renameSync(three!, four!);
  expect((await engine.search({ names: ['three', 'four'] })).files).toEqual([four]);
});

describe.each([[{}], [{ cache: { maxWatches: 0 } }], [{ withoutKoffi: true }]])('with %j', (setup) => {
  test.each([[0o000], [0o400]])('a directory changed to mode %d costs only itself, and is reported', async (mode) => {
    const root = makeTree({ 'locked/below/a': '', 'open/b': '' });
    const through = process.getuid?.() === 0 ? 'setpriv --bounding-set=-dac_override,-dac_read_search' : '';
    const engine = await new TestEngine([root], { ...setup, through }).ready();
    fs.chmodSync(`${root}/locked`, mode);
    const locked = await engine.search({ names: ['b', 'nothing'] });
    const below = await engine.search({ paths: [`${root}/locked/below`] });
    fs.chmodSync(`${root}/locked`, 0o755);
    const skipped = [{ reason: 'unreadable', count: 1, samples: [`${root}/locked`] }];
    expect(locked).toMatchObject({ state: 'partial', files: [`${root}/open/b`], skipped });
    expect(below).toMatchObject({ state: 'partial', files: [], missingPaths: [] });
    expect(await engine.search({})).toMatchObject({ state: 'complete', files: { length: 2 } });
  });
});

test('swapping a directory for a link during searches shows nothing outside the roots', async () => {
  const home = makeTree({ 'root/swapped/d/same': '', 'outside/d/same': 'outside', 'outside/d/private': '' });
  fs.symlinkSync(`${home}/outside`, `${home}/link`);
  const engine = await new TestEngine([`${home}/root`]).ready();
  const swap = `for (const { renameSync } = fs; ; ) for (const [from, to] of
    [['root/swapped', 'held'], ['link', 'root/swapped'], ['root/swapped', 'link'], ['held', 'root/swapped']]) renameSync(from, to)`;
  const swapper = spawn(process.execPath, ['-e', swap], { cwd: home });
  try {
    for (let seen = 0, round = 0; seen < 10 || round < 500; round++) {
      const { hits } = await engine.search({ type: 'file' });
      expect(hits.filter(([file, , size]) => size > 0 || !file.endsWith('same'))).toEqual([]);
      seen += hits.length;
    }
  } finally {
    swapper.kill('SIGKILL');
    await until(() => swapper.signalCode !== null);
  }
});

test('a tree deeper than PATH_MAX is searched to its end', async () => {
  const root = makeTree();
  const dig = `for (let level = 0; level < 1200; level++) { fs.mkdirSync('level'); process.chdir('level'); }
    fs.writeFileSync('bottom', '')`;
  execFileSync(process.execPath, ['-e', dig], { cwd: root });
  const answer = await new TestEngine([root], { cache: { maxWatches: 100 } }).search({});
  execFileSync('rm', ['-rf', root]);
  expect(answer).toMatchObject({ state: 'complete', files: [`${root}/${'level/'.repeat(1_200)}bottom`] });
});
