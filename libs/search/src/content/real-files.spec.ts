import type { HostContent } from '@fleetfind/contracts';
import { makeTree, removeTrees } from '@fleetfind/testkit';
import iconv from 'iconv-lite';
import { execFileSync } from 'node:child_process';
import { closeSync, ftruncateSync, openSync, readFileSync, writeSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { addDirectory, searchContents, type Files } from '../testing/content-search';
import { runTool } from '../testing/gnu-tools';
import { closeEngines, TestEngine } from '../testing/test-engine';

const root = makeTree();
const engine = new TestEngine([root]);
afterAll(async () => {
  await closeEngines();
  removeTrees();
});

const search = (files: Files, content: HostContent) => searchContents(engine, addDirectory(root, files), content);
const pack = (program: string, input: string | Buffer) => execFileSync(program, ['-c'], { input, maxBuffer: 2 ** 28 });
const encode = (text: string, encoding: string) => Buffer.from(iconv.encode(text, encoding));
const PROGRAMS = ['gzip', 'bzip2', 'xz', 'zstd'];
const FILLER_LINES = 650_000;
const filler = 'filler\n'.repeat(FILLER_LINES);

function writeAt(path: string, parts: [offset: number, text: string][], size?: number) {
  const fd = openSync(path, 'w');
  for (const [offset, text] of parts) writeSync(fd, text, offset);
  if (size) ftruncateSync(fd, size);
  closeSync(fd);
}

describe('one text, however it was saved', () => {
  const text = '# 配置\nlisten 443; # 连接超时 end\nlast';
  const crlf = text.replaceAll('\n', '\r\n');
  const files: Files = {
    plain: text,
    crlf,
    bom: `\ufeff${crlf}`,
    nuls: '\0'.repeat(70_000) + text,
    gbk: encode(crlf, 'gbk'),
    'gbk.gz.1': gzipSync(encode(text, 'gb18030')),
    'bom.gz': gzipSync(`\ufeff${text}`),
    'utf-16.gz': gzipSync(encode(`\ufeff${crlf}`, 'utf-16le')),
    'two-members.gz': Buffer.concat([gzipSync(text.slice(0, 9)), gzipSync(text.slice(9))]),
    'not-packed.gz': text,
    ...Object.fromEntries(['utf-16le', 'utf-16be', 'utf-32le'].map((name) => [name, encode(`\ufeff${crlf}`, name)])),
    ...Object.fromEntries(PROGRAMS.map((program) => [program, pack(program, text)])),
  };
  // Only many files are worth sifting on worker threads.
  const others = Object.fromEntries(Array.from({ length: 50 }, (_, index) => [index, 'other\n']));
  const directory = addDirectory(root, { ...files, ...others });
  const lines = text.split('\n');

  it.each<[HostContent, number, number[]]>([
    [{ pattern: '连接超时' }, 2, [14, 18]],
    [{ pattern: 'END' }, 2, [19, 22]],
    [{ pattern: '^.*end$', regex: true }, 2, [0, 22]],
    [{ pattern: '连.超', regex: true }, 2, [14, 17]],
    [{ pattern: '^# \\p{Han}{2}$', regex: true }, 1, [0, 4]],
    [{ pattern: '^last$', regex: true }, 3, [0, 4]],
  ])('answers %j alike', async (content, line, range) => {
    const answer = await searchContents(engine, directory, { ...content, context: 2 });
    const match = {
      line,
      text: lines[line - 1],
      ranges: [range],
      before: lines.slice(0, line - 1),
      after: lines.slice(line),
    };
    expect(answer.matches).toMatchObject(Object.fromEntries(Object.keys(files).map((name) => [name, [match]])));
    expect(Object.values(answer.details).filter(({ binary }) => binary)).toEqual([]);
    expect(answer.state).toBe('complete');
  });
});

describe('Chinese', () => {
  it('is found deep in a large file that mixes both encodings', async () => {
    const a = Buffer.concat([Buffer.from(`${filler}error 连接 lost\n`), encode('error 连接 lost\n', 'gbk')]);
    const expected = [1, 2].map((line) => `a:${FILLER_LINES + line}:error 连接 lost`);
    for (const pattern of ['连接', 'error .. lost', '^\\w+ \\w\\w ']) {
      expect((await search({ a }, { pattern, regex: true })).printed).toEqual(expected);
    }
  });

  it('is not found across the bytes of two other characters', async () => {
    const [bytes, utf8] = [encode('连接\n', 'gbk'), Buffer.from('连接\n')];
    const between = (line: Buffer) => iconv.decode(line.subarray(1, 3), 'gbk');
    expect((await search({ a: bytes }, { pattern: between(bytes) })).hits).toEqual([]);
    expect((await search({ a: utf8 }, { pattern: between(utf8) })).hits).toEqual([]);
    expect((await search({ a: 'café\n' }, { pattern: '茅' })).hits).toEqual([]);
  });

  it('is found in GBK that happens to be valid UTF-8', async () => {
    expect((await search({ a: encode('状态=ok\n', 'gbk') }, { pattern: '状态' })).printed).toEqual(['a:1:状态=ok']);
    expect((await search({ a: encode('错误\n状态=ok\n', 'gbk') }, { pattern: 'ok' })).printed).toEqual(['a:2:状态=ok']);
  });

  it('is found next to a stray byte, as ASCII is', async () => {
    const files = { a: Buffer.concat([Buffer.from('x连接超时'), Buffer.of(0xe9), Buffer.from('needle\n')]) };
    for (const pattern of ['超时', 'needle']) {
      expect((await search(files, { pattern })).printed).toEqual(['a:1:x连接超时\ufffdneedle']);
    }
  });

  it('takes another encoding when told', async () => {
    const answer = await search({ a: encode('連線逾時\n', 'big5') }, { pattern: '逾時', encoding: 'big5' });
    expect(answer.printed).toEqual(['a:1:連線逾時']);
  });
});

it('finds CRLF lines for a regex that asks for the carriage return', async () => {
  expect((await search({ a: 'unix\ndos\r\n' }, { pattern: '\\r$', regex: true })).printed).toEqual(['a:2:dos']);
});

describe('a damaged archive', () => {
  const log = Array.from(
    { length: 120_000 },
    (_, index) => `${index % 100 ? 'line' : 'needle'} ${index * 7_919}\n`,
  ).join('');

  it.each(PROGRAMS)('of %s that is cut short keeps its earlier hits and costs no other file', async (program) => {
    const packed = pack(program, log);
    const answer = await search(
      { cut: packed.subarray(0, -5_000), good: 'needle\n' },
      { pattern: 'needle', count: true },
    );
    expect(answer).toMatchObject({ state: 'partial', skips: ['corrupt cut'], details: { good: { matchCount: 1 } } });
    expect(answer.printed[0]).toBe('cut:1:needle 0');
  });

  it.each([log, 'needle\n'])('of gzip gives all that zgrep gives', async (text) => {
    const packed = gzipSync(text);
    const badSum = Buffer.from(packed).fill(0, packed.length - 8, packed.length - 4);
    const files = { badSum, trailing: Buffer.concat([packed, Buffer.from('junk')]), cut: packed.subarray(0, -4) };
    const directory = addDirectory(root, files);
    const answer = await searchContents(engine, directory, { pattern: 'needle', count: true });
    for (const name of Object.keys(files)) {
      expect(answer.details[name]?.matchCount).toBe(Number(runTool('zgrep', ['-c', 'needle', `${directory}/${name}`])));
      expect(answer.skips).toContain(`corrupt ${name}`);
    }
    expect((await searchContents(engine, directory, { pattern: 'other', absent: true })).hits).toEqual([]);
  });
});

it('reports an archive whose program is not installed', async () => {
  const directory = addDirectory(root, {
    'a.xz': pack('xz', 'needle\n'),
    'b.gz': gzipSync('needle\n'),
    c: `${filler}needle`,
  });
  const bare = new TestEngine([root], { through: 'env PATH=/nonexistent' });
  expect(await searchContents(bare, directory, { pattern: 'needle' })).toMatchObject({
    state: 'partial',
    skips: ['unreadable a.xz'],
    printed: ['b.gz:1:needle', `c:${FILLER_LINES + 1}:needle`],
  });
});

it("is not swayed by ripgrep's configuration file", async () => {
  const directory = addDirectory(root, { config: '--invert-match\n', small: 'a\nneedle\n', large: `${filler}needle` });
  const configured = new TestEngine([root], { through: `env RIPGREP_CONFIG_PATH=${directory}/config` });
  expect((await searchContents(configured, directory, { pattern: 'ne+dle', regex: true })).printed).toEqual([
    `large:${FILLER_LINES + 1}:needle`,
    'small:2:needle',
  ]);
});

describe('NULs', () => {
  it('at the start do not hide that a file is binary', async () => {
    const { printed, details } = await search(
      { wtmp: `${'\0'.repeat(2_000_000)}tty\0needle\0` },
      { pattern: 'needle' },
    );
    expect([printed, details.wtmp!.binary]).toEqual([['wtmp:1:tty.needle.'], true]);
  });

  it('neither hide a match nor count as line ends', async () => {
    const files = { late: `needle\n${filler}\0\0x\0\nneedle\n`, binary: '\x7fELF\0\0\x01\nx\0needle\0y' };
    for (const count of [false, true]) {
      const answer = await search(files, { pattern: 'needle', count });
      expect(answer.printed).toEqual(['binary:2:x.needle.y', 'late:1:needle', `late:${FILLER_LINES + 3}:needle`]);
      expect([answer.details.binary!.binary, answer.details.late!.binary]).toEqual([true, undefined]);
    }
  });

  it('are passed over in a sparse file of a terabyte', async () => {
    const directory = addDirectory(root, {});
    writeAt(
      `${directory}/lastlog`,
      [
        [0, 'tty1'],
        [2 ** 39, 'pts/0\0\0needle.example'],
      ],
      2 ** 40,
    );
    writeAt(`${directory}/cut.log`, [[2 ** 38, 'first\nneedle\n']]);
    const answer = await searchContents(engine, directory, { pattern: 'needle' });
    expect(answer).toMatchObject({
      state: 'complete',
      matches: {
        lastlog: [{ line: 1, text: expect.stringContaining('needle.example') }],
        'cut.log': [{ line: 2, offset: 2 ** 38 + 6 }],
      },
    });
  });
});

describe('an overlong line', () => {
  it('of 500 MB is searched in little memory, and shown as an excerpt', async () => {
    const directory = addDirectory(root, {});
    const fd = openSync(`${directory}/a`, 'w');
    const megabyte = 'x'.repeat(2 ** 20);
    writeSync(fd, 'short\n');
    for (let written = 0; written < 500; written++) writeSync(fd, written === 400 ? `${megabyte}错误needle` : megabyte);
    writeSync(fd, '\nneedle\n');
    closeSync(fd);
    const fresh = new TestEngine([directory]);
    const [long, short] = (await searchContents(fresh, directory, { pattern: 'needle', context: 1 })).matches.a!;
    expect(long).toMatchObject({ line: 2, offset: 6, cut: true, before: ['short'], after: ['needle'] });
    expect(long!.text.slice(long!.ranges[0]![0] - 2, long!.ranges[0]![1])).toBe('错误needle');
    expect(long!.text.length).toBeLessThanOrEqual(2_000);
    expect(short).toMatchObject({ line: 3, text: 'needle' });
    const peakKilobytes = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${await fresh.pid()}/status`, 'utf8'))![1];
    expect(Number(peakKilobytes)).toBeLessThan(250_000);
  }, 180_000);

  it('has no anchors inside it, and is reported where a regex cannot be decided', async () => {
    const files = { a: `start${'abc'.repeat(1_500_000)}finish\n` };
    expect((await search({ a: gzipSync(files.a) }, { pattern: '^[abc]|[abc]$', regex: true })).hits).toEqual([]);
    expect(await search(files, { pattern: 'start.*finish', regex: true })).toMatchObject({
      hits: [],
      skips: ['too-large a'],
    });
    expect(await search(files, { pattern: 'finish$', regex: true })).toMatchObject({
      state: 'complete',
      files: [expect.anything()],
    });
    expect(await search(files, { pattern: 'start', without: 'finish' })).toMatchObject({ state: 'complete', hits: [] });
  });

  it('that is all matches gives a bounded number of ranges', async () => {
    const { matches } = await search({ a: 'a'.repeat(100_000) }, { pattern: 'a', regex: true });
    expect([matches.a![0]!.ranges.length, matches.a![0]!.cut]).toEqual([100, true]);
  });
});
