import { compareHits, hitSchema, searchEndSchema, type Hit } from '@fleetfind/contracts';
import { makeTree, removeTrees } from '@fleetfind/testkit';
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { userInfo } from 'node:os';
import { askDu } from './testing/gnu-tools';
import { closeEngines, TestEngine } from './testing/test-engine';

afterAll(closeEngines);
afterAll(removeTrees);

describe('names and metadata', () => {
  let root: string;
  let engine: TestEngine;
  const namesFor = async (query: Parameters<TestEngine['search']>[0]) =>
    (await engine.search(query)).files.map((file) => file.slice(root.length + 1));

  beforeAll(() => {
    root = makeTree({ 'top.txt': 'hello', '.dot/child': '', 'a/b/grandchild': '', [`long/${'a'.repeat(250)}`]: '' });
    fs.writeFileSync(Buffer.from(`${root}/bad\xfe.txt`, 'latin1'), '');
    fs.symlinkSync('..', `${root}/a/back`);
    execFileSync('mkfifo', [`${root}/pipe`]);
    fs.chmodSync(`${root}/top.txt`, 0o640);
    fs.utimesSync(`${root}/top.txt`, 0, 1_700_000_000.25);
    engine = new TestEngine([root]);
  });

  test('hits and ends have the shape that the contracts give them', async () => {
    const { hits, lines: _lines, rows: _rows, files: _files, ...end } = await engine.search({ type: 'any' });
    expect(searchEndSchema.parse(end)).toMatchObject({ state: 'complete', truncated: false, scanned: 11 });
    const byName = (name: string) => hitSchema.parse(hits.find(([file]) => file.endsWith(name)));
    const changed = Math.floor(fs.statSync(`${root}/top.txt`).ctimeMs);
    const group = execFileSync('id', ['-gn'], { encoding: 'utf8' }).trim();
    expect(byName('top.txt')).toEqual([
      `${root}/top.txt`,
      'file',
      5,
      1_700_000_000_250,
      changed,
      userInfo().username,
      group,
      0o640,
    ]);
    expect(byName('back')).toMatchObject({ 1: 'symlink', 8: { target: '..' } });
    expect(byName('pipe')[1]).toBe('other');
  });

  test('a name that is not UTF-8 is filtered like any other, and keeps its bytes', async () => {
    expect(await namesFor({ names: ['*.zip'] })).toEqual([]);
    const fileBytes = Buffer.from(`${root}/bad\xfe.txt`, 'latin1').toString('base64');
    expect((await engine.search({ names: ['bad*.txt'] })).hits).toMatchObject([{ 8: { fileBytes } }]);
  });

  test('hidden directories are searched, and a link to a parent cuts nothing short', async () => {
    expect(await namesFor({ names: ['*child', 'back'] })).toEqual(['.dot/child', 'a/b/grandchild', 'a/back']);
  });

  test("depth 1 is a directory's own entries, and the start is never a hit", async () => {
    const paths = [`${root}/a`];
    expect(await namesFor({ paths, type: 'any', maxDepth: 1 })).toEqual(['a/b', 'a/back']);
    expect(await namesFor({ paths, type: 'any', maxDepth: 2 })).toEqual(['a/b', 'a/b/grandchild', 'a/back']);
  });

  test('modifiedAfter includes its instant, and modifiedBefore does not', async () => {
    const instant = 1_700_000_000_250;
    expect(await namesFor({ modifiedAfter: instant, modifiedBefore: instant + 1 })).toEqual(['top.txt']);
    expect(await namesFor({ modifiedBefore: instant })).toEqual([]);
  });

  test('a glob that makes backtracking matchers run away is answered', async () => {
    expect(await engine.search({ names: [`${'*a'.repeat(100)}*[b]`] })).toMatchObject({ state: 'complete', files: [] });
  });

  test('an account that this host lacks owns nothing, and that is said', async () => {
    const answer = await engine.search({ owner: 'nobody-here' });
    expect(answer).toMatchObject({
      state: 'complete',
      files: [],
      reason: 'This host has no user named "nobody-here".',
    });
    expect(await namesFor({ names: ['top.txt'], not: { group: 'nobody-here' } })).toEqual(['top.txt']);
  });

  test('a search of contents passes over FIFOs, and names the links that it did not read', async () => {
    const skipped = [{ reason: 'link', count: 1, samples: [`${root}/a/back`] }];
    const content = { pattern: 'hello' };
    expect(await engine.search({ content })).toMatchObject({ state: 'complete', files: [`${root}/top.txt`], skipped });
    expect((await engine.search({ content, type: 'file' })).skipped).toEqual([]);
  });

  test('a bad regex fails as a fault of the query', async () => {
    expect(await engine.search({ content: { pattern: '(', regex: true } })).toMatchObject({
      state: 'failed',
      badQuery: true,
    });
  });
});

describe('limits and order', () => {
  const COUNT = 9_000;
  let engine: TestEngine;
  let all: Hit[];

  beforeAll(async () => {
    const name = (index: number) => `${index % 2 ? 'wide' : `d${index % 40}`}/file-with-a-longer-name-${index}`;
    const root = makeTree(
      Object.fromEntries(
        Array.from({ length: COUNT }, (_, index) => [name(index), 'x'.repeat((index % 7) * (index % 3))]),
      ),
    );
    engine = new TestEngine([root]);
    all = (await engine.search({})).hits;
  });

  test.each([
    [1, 'truncated'],
    [COUNT - 1, 'truncated'],
    [COUNT, 'complete'],
  ])('a limit of %d ends %s', async (limit, state) => {
    const answer = await engine.search({ limit });
    expect(answer).toMatchObject({ state, truncated: state === 'truncated', files: { length: limit } });
    expect(new Set(answer.files).size).toBe(limit);
  });

  test.each(['largest', 'smallest', 'newest', 'oldest'] as const)(
    'the %s are the exact top, ties and all',
    async (sort) => {
      for (const limit of [1, 50, 4_000]) {
        const answer = await engine.search({ sort, limit });
        expect(answer.hits).toEqual(all.toSorted((a, b) => compareHits(sort, a, b)).slice(0, limit));
        expect(answer).toMatchObject({ state: 'complete', truncated: false });
      }
    },
  );

  test('hits travel in batches of at most 1,000', async () => {
    const sizes: number[] = [];
    await engine.search({}, { batch: async ({ json }) => void sizes.push((JSON.parse(json) as Hit[]).length) });
    expect(Math.max(...sizes)).toBeLessThanOrEqual(1_000);
    expect(sizes.length).toBeLessThan(COUNT / 200);
  });

  test('a slow reader holds up nobody else, and loses nothing', async () => {
    let other: Promise<unknown> | undefined;
    const batch = async () => {
      await (other ??= engine.search({}));
    };
    const slow = await engine.search({}, { batch });
    expect(await other).toMatchObject({ state: 'complete', files: { length: COUNT } });
    expect(slow).toMatchObject({ state: 'complete', files: all.map(([file]) => file).sort() });
  });

  test.each([
    ['AbortError', 'cancelled'],
    ['TimeoutError', 'timeout'],
  ])('an %s ends the search as %s, even while its reader never returns', async (name, state) => {
    const controller = new AbortController();
    const batch = () => new Promise<void>(() => controller.abort(new DOMException('', name)));
    expect((await engine.search({}, { batch, signal: controller.signal })).state).toBe(state);
    expect((await engine.search({}, { signal: controller.signal })).state).toBe(state);
  });

  test('a reader that throws fails its search', async () => {
    const answer = await engine.search({}, { batch: () => Promise.reject(new Error('no room')) });
    expect(answer).toMatchObject({ state: 'failed', reason: 'no room' });
  });
});

describe.each([[{}], [{ withoutKoffi: true }]])('totals with %j', (setup) => {
  let root: string;
  let engine: TestEngine;

  beforeAll(() => {
    const text = 'x'.repeat(20_000);
    root = makeTree({
      top: text,
      'a/one.log': text,
      'a/b/c/two.log': text,
      'a/b/sparse': '',
      'z/three': text,
      'empty/': '',
    });
    fs.linkSync(`${root}/z/three`, `${root}/z/again`);
    fs.truncateSync(`${root}/a/b/sparse`, 1e9);
    fs.symlinkSync('top', `${root}/link`);
    engine = new TestEngine([root], setup);
  });

  test.each([[undefined], [2], [5]])('by directory to depth %s equal those of du', async (depth) => {
    const { rows, hits } = await engine.search({ totals: { by: 'directory', depth } });
    expect(Object.fromEntries(rows.map(({ path, bytes }) => [path, bytes]))).toEqual(askDu([root], depth ?? 1));
    expect([rows[0]?.files, hits]).toEqual([6, []]);
  });

  test('by host there is a row for each start path, and overlaps count once', async () => {
    const paths = [`${root}/a`, `${root}/top`, `${root}/z`];
    const { rows } = await engine.search({ paths: [...paths, `${root}/a/b`], totals: { by: 'host' } });
    expect(Object.fromEntries(rows.map(({ path, bytes }) => [path, bytes]))).toEqual(askDu(paths, 0));
  });

  test('with a filter, only the files that it picks count', async () => {
    const bytes = 2 * 512 * fs.statSync(`${root}/a/one.log`).blocks;
    expect((await engine.search({ names: ['*.log'], totals: { by: 'directory' } })).rows).toEqual([
      { path: root, files: 2, bytes },
      { path: `${root}/a`, files: 2, bytes },
    ]);
  });
});
