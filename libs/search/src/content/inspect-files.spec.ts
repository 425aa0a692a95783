import { LIMITS, type HostContent, type HostQuery } from '@fleetfind/contracts';
import { makeTree, removeTrees } from '@fleetfind/testkit';
import { hash } from 'node:crypto';
import { chmodSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { addDirectory, searchContents, type Files } from '../testing/content-search';
import { runTool } from '../testing/gnu-tools';
import { closeEngines, TestEngine, until } from '../testing/test-engine';

const root = makeTree();
const engine = new TestEngine([root]);
afterAll(async () => {
  await closeEngines();
  removeTrees();
});

const search = (files: Files, content: HostContent | undefined, rest?: HostQuery) =>
  searchContents(engine, addDirectory(root, files), content, rest);
const numbered = (count: number, line: (number: number) => string) =>
  Array.from({ length: count }, (_, index) => `${line(index + 1)}\n`).join('');

describe('against grep', () => {
  const words = ['GET /a', 'Timeout', 'upstream timed out', '连接失败', 'health', 'é=1', 'a.c', '', 'status=502'];
  const lineAt = (number: number) =>
    number % 9_973 === 0 ? `rare needle ${number}` : `${number} ${words[(number * number) % 7]} ${words[number % 9]}`;
  const large = numbered(200_000, lineAt);
  const texts = { small: numbered(300, lineAt), medium: numbered(10_000, lineAt), large, 'large.gz': large };
  const directory = addDirectory(root, { ...texts, 'large.gz': gzipSync(large) });

  it.each<[HostContent, boolean]>([
    [{ pattern: 'RARE needle' }, false],
    [{ pattern: 'timeout' }, false],
    [{ pattern: 'timeout' }, true],
    [{ pattern: 'a.c' }, false],
    [{ pattern: '连接', without: 'health' }, false],
    [{ pattern: 'É=1' }, false],
    [{ pattern: 'needle [0-9]+6$', regex: true }, false],
    [{ pattern: '\\bR.re\\b.*[13]$|^199999\\s', regex: true }, false],
    [{ pattern: '^[0-9]{2} .{7} ', regex: true }, false],
    [{ pattern: '(needle|status=5)[ 0]', regex: true, without: '^[0-9]*1 ' }, true],
  ])('gives the same lines, context and counts for %j (case-sensitive: %s)', async (content, caseSensitive) => {
    const answer = await searchContents(engine, directory, { ...content, count: true, context: 2 }, { caseSensitive });
    const uncounted = await searchContents(engine, directory, content, { caseSensitive });
    expect(uncounted.printed).toEqual(answer.printed);
    for (const [name, text] of Object.entries(texts)) {
      const grep = (pattern: string) =>
        runTool('grep', [
          `-n${content.regex ? 'E' : 'F'}${caseSensitive ? '' : 'i'}`,
          pattern,
          `${directory}/${name.replace('.gz', '')}`,
        ])
          .split('\n')
          .slice(0, -1)
          .map((record) => parseInt(record));
      const dropped = new Set(content.without ? grep(content.without) : []);
      const numbers = grep(content.pattern).filter((number) => !dropped.has(number));
      const lines = text.split('\n').slice(0, -1);
      expect(answer.details[name]?.matchCount ?? 0).toBe(numbers.length);
      expect(uncounted.details[name]?.moreMatches ?? false).toBe(numbers.length > 20);
      expect(answer.matches[name] ?? []).toMatchObject(
        numbers.slice(0, 20).map((line) => ({
          line,
          text: lines[line - 1],
          before: lines.slice(Math.max(0, line - 3), line - 1),
          after: lines.slice(line, line + 2),
        })),
      );
      for (const { offset, text: shown } of name.endsWith('.gz') ? [] : (answer.matches[name] ?? [])) {
        expect(
          readFileSync(`${directory}/${name}`)
            .subarray(offset, offset! + 200)
            .toString()
            .split('\n')[0],
        ).toBe(shown);
      }
    }
  });
});

it.each([false, true])('gives ranges in UTF-16 units (regex: %s)', async (regex) => {
  const { matches } = await search({ a: '😀 错误 x 错误\r\n' }, { pattern: regex ? '错.' : '错误', regex });
  expect(matches.a).toEqual([
    {
      line: 1,
      offset: 0,
      text: '😀 错误 x 错误',
      ranges: [
        [3, 5],
        [8, 10],
      ],
    },
  ]);
});

it('matches anywhere in a line, in hidden and git-ignored files', async () => {
  const line = 'deb http://mirror.example/raspbian stable\n';
  const files = { '.git/HEAD': '', '.gitignore': '*', '.hidden/sources.list': line, '-e': line, 'a\nb [c]': line };
  expect(Object.keys((await search(files, { pattern: 'raspbian' })).details).sort()).toEqual([
    '-e',
    '.hidden/sources.list',
    'a\nb [c]',
  ]);
});

it('reads a file whose name is not UTF-8', async () => {
  const directory = addDirectory(root, {});
  const path = Buffer.concat([Buffer.from(`${directory}/`), Buffer.of(0xfe)]);
  writeFileSync(path, `${'filler\n'.repeat(700_000)}--needle\n`);
  const { hits } = await searchContents(engine, directory, { pattern: '--needle' });
  expect(hits[0]![8]).toMatchObject({ fileBytes: path.toString('base64'), matches: [{ line: 700_001 }] });
});

it('reports a file that it may not read, and reads the others', async () => {
  const directory = addDirectory(root, { closed: 'needle\n', open: 'needle\n' });
  chmodSync(`${directory}/closed`, 0);
  const through = process.getuid!() === 0 ? 'setpriv --bounding-set=-dac_override,-dac_read_search' : '';
  const answer = await searchContents(new TestEngine([root], { through }), directory, { pattern: 'needle' });
  expect(answer).toMatchObject({ state: 'partial', skips: ['unreadable closed'], printed: ['open:1:needle'] });
});

it('lists files without a matching line, empty ones too', async () => {
  const files = { has: 'ssl on\n', lacks: 'gzip on\n', empty: '', comment: '# ssl on\n' };
  const { details } = await search(files, { pattern: 'ssl', without: '#', absent: true });
  expect(details).toEqual({ lacks: {}, empty: {}, comment: {} });
});

it('is truncated only when a line was left out', async () => {
  const files = { a: 'x\nx\nx\n' };
  expect(await search(files, { pattern: 'x', maxLines: 3 })).toMatchObject({
    state: 'complete',
    details: { a: { moreMatches: false } },
  });
  expect(await search(files, { pattern: 'x', maxLines: 2 })).toMatchObject({
    state: 'truncated',
    details: { a: { moreMatches: true } },
  });
});

it('spreads many long lines over batches of bounded size', async () => {
  const paths = [addDirectory(root, { a: numbered(600, (number) => `x${number}${'\x01'.repeat(1_500)}`) })];
  const sizes: number[] = [];
  const { hits, lines } = await engine.search(
    { paths, content: { pattern: 'x', maxLines: 500, context: 3, count: true } },
    { batch: async ({ json }) => void sizes.push(Buffer.byteLength(json)) },
  );
  expect(hits[0]![8]).toMatchObject({ matchCount: 600, moreMatches: true });
  const numbers = [hits[0]![8]!, ...lines].flatMap(({ matches }) => matches!.map(({ line }) => line));
  expect(numbers).toEqual(Array.from({ length: 500 }, (_, index) => index + 1));
  expect(Math.max(...sizes)).toBeLessThan(LIMITS.hostMessageBytes);
});

it('hashes the stored bytes, and with content only files that match', async () => {
  const files = { a: 'listen 443\n', 'b.gz': gzipSync('listen 80\n'), big: 'y'.repeat(500_000), empty: '' };
  const digests = Object.entries(files).map(([name, bytes]) => [name, { sha256: hash('sha256', bytes) }]);
  const expected = Object.fromEntries(digests) as Record<string, object>;
  expect((await search(files, undefined, { hash: true })).details).toEqual(expected);
  expect((await search(files, { pattern: '443' }, { hash: true })).details).toEqual({
    a: expect.objectContaining(expected.a),
  });
});

it('hashes many small files as it hashes one, and no secret among them', async () => {
  const files = Object.fromEntries(Array.from({ length: 600 }, (_, index) => [`名 ${index}`, 'x'.repeat(index)]));
  const secrets = { '.env': '', users: `a:$6$salt$${'x'.repeat(86)}\n` };
  const directory = addDirectory(root, { ...files, ...secrets });
  symlinkSync(directory, `${directory}-link`);
  const many = await searchContents(engine, `${directory}-link`, undefined, { hash: true });
  const one = await engine.search({ paths: [`${directory}-link/名 7`], hash: true });
  expect(many.hits).toContainEqual(one.hits[0]);
  expect(many.skips).toEqual(['secret .env', 'secret users']);
  const digests = Object.entries(files).map(([name, text]) => [name, { sha256: hash('sha256', text) }]);
  expect(many.details).toEqual(Object.fromEntries(digests));
});

it('reads the rest of a group itself when ripgrep dies on one file', async () => {
  const log = `${'filler\n'.repeat(100_000)}needle\n`;
  const logs = Object.fromEntries(Array.from({ length: 12 }, (_, index) => [index, log]));
  const { matches, state } = await search(
    { ...logs, '5-long': `${'x'.repeat(2 ** 27)}\nneedle\n` },
    { pattern: 'needle' },
  );
  expect([state, Object.values(matches).map(({ length }) => length)]).toEqual(['complete', Array(13).fill(1)]);
});

it.each<[HostContent, RegExp]>([
  [{ pattern: '(a', regex: true }, /"\(a".*unclosed group/],
  [{ pattern: 'a(?=b)', regex: true }, /look-around/],
  [{ pattern: 'a', without: '[z-a]', regex: true }, /z-a/],
  [{ pattern: '(\\w{1000}){1000}', regex: true }, /size limit/],
  [{ pattern: 'a', encoding: 'klingon' }, /Unknown encoding "klingon"/],
])('refuses %j even where there is no file', async (content, reason) => {
  expect(await search({}, content)).toMatchObject({
    state: 'failed',
    badQuery: true,
    reason: expect.stringMatching(reason),
  });
});

it('finishes a regex that backtracking would never finish', async () => {
  const answer = await search({ a: `${'a'.repeat(100_000)}!\naaa\n` }, { pattern: '^(a+)+$', regex: true });
  expect(answer.printed).toEqual(['a:2:aaa']);
});

it('ends ripgrep when cancelled', async () => {
  const pid = await engine.pid();
  const children = () => readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').trim();
  const paths = [addDirectory(root, { a: numbered(10_000, () => 'x'.repeat(1_000)) })];
  const controller = new AbortController();
  let seen = '';
  const batch = async () => {
    seen ||= children();
    controller.abort();
  };
  const content = { pattern: 'x+', regex: true, maxLines: 10_000 };
  expect((await engine.search({ paths, content }, { batch, signal: controller.signal })).state).toBe('cancelled');
  expect(seen).not.toBe('');
  await until(() => children() === '');
});

describe('a time window', () => {
  const at = (minute: number) => `2026-03-01T14:${String(minute).padStart(2, '0')}:00.000Z`;
  const window = { since: Date.parse(at(10)), until: Date.parse(at(20)) };
  const entry = (minute: number, frames: number) =>
    `${at(minute)} ERROR request failed\n${'\tat a.b.C.run(C.java:1)\n'.repeat(frames)}Caused by: Timeout since 2020-01-01 00:00:00\n`;

  it.each([2, 60_000])('gives a stack trace of %d lines the time of its entry', async (frames) => {
    const log = [9, 10, 19, 20].map((minute) => entry(minute, frames)).join('');
    const { matches } = await search({ a: log, 'a.gz': gzipSync(log) }, { pattern: 'timeout', ...window });
    const expected = [
      { line: 2 * (frames + 2), time: at(10) },
      { line: 3 * (frames + 2), time: at(19) },
    ];
    expect(matches).toMatchObject({ a: expected, 'a.gz': expected });
  });

  it('applies maxLines and count after the window', async () => {
    const log = numbered(120_000, (number) => `${at(Math.floor((number - 1) / 4_000))} timeout of some request`);
    const { details } = await search({ a: log }, { pattern: 'timeout', maxLines: 1, count: true, ...window });
    expect(details.a).toMatchObject({ matchCount: 40_000, matches: [{ line: 40_001, time: at(10) }] });
  });

  it("reads a time without a zone in the host's", async () => {
    const western = new TestEngine([root], { through: 'env TZ=America/New_York' });
    const directory = addDirectory(root, { a: '2026-03-01 09:15:00 timeout\n2026-03-01 14:15:00 timeout\n' });
    const { matches } = await searchContents(western, directory, { pattern: 'timeout', ...window });
    expect(matches.a).toMatchObject([{ line: 1, time: at(15) }]);
  });

  it('reports a file whose matching lines have no time', async () => {
    const answer = await search({ untimed: 'timeout\n', other: 'nothing\n' }, { pattern: 'timeout', ...window });
    expect(answer).toMatchObject({ state: 'partial', hits: [], skips: ['no-timestamps untimed'] });
  });
});
