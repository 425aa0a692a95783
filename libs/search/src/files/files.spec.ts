import type { DownloadTask, PreviewTask } from '@fleetfind/contracts';
import { makeTree, removeTrees } from '@fleetfind/testkit';
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { closeSync, openSync, symlinkSync, truncateSync, writeFileSync, writeSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { closeEngines, TestEngine } from '../testing/test-engine';

const LINES = 50_000;
const log = Array.from({ length: LINES }, (_, index) => `第 ${index + 1} 行\r\n`).join('');
const random = randomBytes(1_300_000);
const outside = makeTree({ there: 'x' });
const root = makeTree({
  log: `\ufeff${log}`,
  'log.gz': gzipSync(log),
  wide: Buffer.from(`\ufeff${log}`, 'utf16le'),
  'cut.gz': gzipSync(log).subarray(0, 20_000),
  long: `${'"'.repeat(5_000)}\n`.repeat(400) + `${'y'.repeat(3_000_000)}\nlast`,
  random,
  empty: '',
  'mine/a': 'a',
});
const { engine } = new TestEngine([root]);
const { signal } = new AbortController();
const scope = { contents: true };
afterAll(async () => {
  await closeEngines();
  removeTrees();
});

const preview = (name: string, rest: Partial<PreviewTask> = {}) =>
  engine.preview({ kind: 'preview', scope, path: `${root}/${name}`, line: 1, before: 2, after: 2, ...rest }, signal);

async function download(name: string, rest: Partial<DownloadTask> = {}, onChunk = () => {}) {
  const chunks: Buffer[] = [];
  let size = -1;
  const sink = {
    opened: async (bytes: number) => void (size = bytes),
    bytes: async (chunk: Buffer) => {
      chunks.push(Buffer.from(chunk));
      onChunk();
    },
  };
  await engine.download({ kind: 'download', scope, path: `${root}/${name}`, ...rest }, sink, signal);
  return { size, bytes: Buffer.concat(chunks), largest: Math.max(0, ...chunks.map(({ length }) => length)) };
}

describe('preview', () => {
  const linesFrom = (first: number, count: number) =>
    Array.from({ length: count }, (_, index) => ({ line: first + index, text: `第 ${first + index} 行` }));

  it.each(['log', 'log.gz', 'wide'])('pages both ways in %s', async (name) => {
    expect(await preview(name)).toMatchObject({ binary: false, atEnd: false, lines: linesFrom(1, 3) });
    const middle = await preview(name, { line: 30_000 });
    expect(middle.lines).toMatchObject(linesFrom(29_998, 5));
    const from = (index: number) => ({ line: middle.lines[index]!.line, offset: middle.lines[index]!.offset });
    expect((await preview(name, { ...from(0), before: 1_000, after: 0 })).lines).toMatchObject(
      linesFrom(28_998, 1_001),
    );
    expect((await preview(name, { ...from(4), before: 0, after: 3 })).lines).toMatchObject(linesFrom(30_002, 4));
    expect(await preview(name, { line: LINES - 2 })).toMatchObject({ atEnd: true, lines: linesFrom(LINES - 4, 5) });
    expect(await preview(name, { line: LINES + 9 })).toMatchObject({ atEnd: true, lines: [] });
  });

  it('seeks to an offset, without counting the gigabytes before it', async () => {
    const fd = openSync(`${root}/huge`, 'w');
    writeSync(fd, 'top\n');
    writeSync(fd, '\nbefore\nhere\nafter\n', 2 ** 36);
    closeSync(fd);
    const { lines } = await preview('huge', { line: 70_000, offset: 2 ** 36 + 8, before: 1 });
    expect(lines.map(({ line, text }) => `${line} ${text}`)).toEqual(['69999 before', '70000 here', '70001 after']);
  });

  it('counts lines again when the offset no longer starts one', async () => {
    expect((await preview('log', { line: 100, offset: 5 })).lines).toMatchObject(linesFrom(98, 5));
  });

  it('stays under a megabyte, around the line asked for', async () => {
    const page = await preview('long', { line: 200, before: 1_000, after: 1_000 });
    expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThan(1_000_000);
    expect([page.atEnd, page.lines[page.lines.length >> 1]!.line]).toEqual([false, 200]);
    expect((await preview('long', { line: 401, before: 0 })).lines).toMatchObject([
      { cut: true },
      { line: 402, text: 'last' },
    ]);
  });

  it('shows a damaged archive up to the damage', async () => {
    expect((await preview('cut.gz')).lines).toMatchObject(linesFrom(1, 3));
    await expect(preview('cut.gz', { line: LINES })).rejects.toMatchObject({ code: 'corrupt', status: 422 });
  });

  it('tells an empty file and a binary one', async () => {
    expect(await preview('empty')).toEqual({ size: 0, binary: false, lines: [], atEnd: true });
    expect((await preview('random')).binary).toBe(true);
  });
});

describe('download', () => {
  it('gives the stored bytes, in bounded chunks', async () => {
    const { size, bytes, largest } = await download('random');
    expect([size, bytes.equals(random), largest]).toEqual([random.length, true, 512 * 1024]);
    expect((await download('log.gz')).bytes.equals(gzipSync(log))).toBe(true);
    expect((await download('empty')).size).toBe(0);
  });

  it('takes a path that is not UTF-8', async () => {
    const path = Buffer.concat([Buffer.from(`${root}/`), Buffer.of(0xfe)]);
    writeFileSync(path, 'odd');
    expect((await download('\ufffd', { pathBytes: path.toString('base64') })).bytes.toString()).toBe('odd');
  });

  it('fails rather than ends early when the file shrinks', async () => {
    writeFileSync(`${root}/shrinks`, Buffer.alloc(8_000_000, 1));
    await expect(download('shrinks', {}, () => truncateSync(`${root}/shrinks`))).rejects.toThrow('cut short');
  });
});

describe.each([
  ['preview', preview],
  ['download', download],
])('%s refuses', (kind, read) => {
  it('alike whether or not a path outside exists', async () => {
    for (const name of ['there', 'not-there']) {
      symlinkSync(`${outside}/${name}`, `${root}/${kind}-${name}`);
      const refusal = { code: 'outside-roots', status: 403 };
      await expect(read(`${kind}-${name}`)).rejects.toMatchObject(refusal);
      await expect(read('', { path: `${outside}/${name}` })).rejects.toMatchObject(refusal);
      const pathBytes = Buffer.from(`${root}/../..${outside}/${name}`).toString('base64');
      await expect(read('log', { pathBytes })).rejects.toMatchObject(refusal);
    }
  });

  it("what is beyond the caller's rights", async () => {
    const mine = { scope: { contents: true, paths: [`${root}/mine`] } };
    symlinkSync(`${root}/log`, `${root}/mine/${kind}`);
    expect((await read('mine/a', mine)).size).toBe(1);
    await expect(read(`mine/${kind}`, mine)).rejects.toMatchObject({ code: 'outside-roots' });
    await expect(read('log', { scope: { contents: false } })).rejects.toMatchObject({ code: 'forbidden', status: 403 });
  });

  it('what is not a file', async () => {
    execFileSync('mkfifo', [`${root}/${kind}.fifo`]);
    for (const name of ['mine', `${kind}.fifo`]) await expect(read(name)).rejects.toMatchObject({ code: 'not-a-file' });
    await expect(read('nothing/here')).rejects.toMatchObject({ code: 'missing', status: 404 });
  });
});
