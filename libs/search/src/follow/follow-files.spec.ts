import type { FileLines, Hit, HostQuery, Match } from '@fleetfind/contracts';
import { makeTree, removeTrees } from '@fleetfind/testkit';
import {
  appendFileSync,
  closeSync,
  copyFileSync,
  linkSync,
  openSync,
  readFileSync,
  renameSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { basename } from 'node:path';
import { gzipSync } from 'node:zlib';
import { addDirectory, type Files } from '../testing/content-search';
import { closeEngines, TestEngine, until } from '../testing/test-engine';

const root = makeTree();
const engine = new TestEngine([root]);
afterAll(async () => {
  await closeEngines();
  removeTrees();
});

async function follow(files: Files, query: HostQuery = {}) {
  const directory = addDirectory(root, files);
  const controller = new AbortController();
  const seen: (Match & { file: string })[] = [];
  let isFollowing = false;
  const ended = engine.search(
    { paths: [directory], follow: true, ...query },
    {
      signal: controller.signal,
      following: () => (isFollowing = true),
      batch: async ({ type, json }) => {
        const parts =
          type === 'hits'
            ? (JSON.parse(json) as Hit[]).map((hit) => ({ file: hit[0], matches: hit[8]!.matches! }))
            : (JSON.parse(json) as FileLines[]);
        for (const { file, matches } of parts)
          seen.push(...matches.map((match) => ({ ...match, file: basename(file) })));
      },
    },
  );
  await until(() => isFollowing);
  const sees = (text: string) => until(() => seen.some((match) => match.text === text));
  let marks = 0;
  /** Returns once everything done before has been noticed. */
  const settle = async () => {
    for (const mark of [`error mark ${marks++}`, `error mark ${marks++}`]) {
      writeFileSync(`${directory}/mark${marks}.log`, `${mark}\n`);
      await sees(mark);
    }
  };
  const stop = async () => {
    await settle();
    controller.abort();
    const lines = seen.filter(({ file }) => !file.startsWith('mark'));
    return { ...(await ended), seen: lines, texts: lines.map(({ text }) => text) };
  };
  return { directory, log: `${directory}/app.log`, sees, settle, stop };
}

it('gives new matching lines only, with their numbers, a file first as a hit', async () => {
  const content = { pattern: 'err(or)?', regex: true, without: 'health' };
  const { log, sees, settle, stop } = await follow({ 'app.log': 'error old\nfine\n' }, { content });
  appendFileSync(log, '2026-03-01T14:00:00Z ERROR one\r\nerror health\nfine\nerror in two ');
  await sees('2026-03-01T14:00:00Z ERROR one');
  await settle();
  appendFileSync(log, Buffer.from('c1acbdd30a', 'hex'));
  const { seen, files, state } = await stop();
  expect(seen).toMatchObject([
    { ranges: [[21, 26]], offset: 15, time: '2026-03-01T14:00:00.000Z' },
    { text: 'error in two 连接', line: 6, time: expect.any(String) },
  ]);
  expect([files.filter((file) => file === log), state]).toEqual([[log], 'cancelled']);
});

describe.each([[['*.log']], [undefined]])('with names %j', (names) => {
  it('loses and repeats no line through renames, however fast, nor those still written to the old file', async () => {
    const { log, settle, stop } = await follow({ 'app.log': 'old\n', 'app.log.0': 'older\n' }, { names });
    const writer = openSync(log, 'a');
    const expected: string[] = [];
    for (let generation = 1; generation <= 8; generation++) {
      appendFileSync(log, `line ${generation}\n`);
      expected.push(`line ${generation}`);
      renameSync(log, `${log}.${generation}`);
      writeFileSync(log, '');
      if (generation % 4 === 0) await settle();
    }
    writeSync(writer, 'late\n');
    closeSync(writer);
    writeFileSync(`${log}.1.gz`, gzipSync(readFileSync(`${log}.1`)));
    appendFileSync(log, 'newest\n');
    expect((await stop()).texts.sort()).toEqual(['late', ...expected, 'newest']);
  });

  it.each(['a', 'r+'])(
    'goes on after copytruncate, and repeats nothing from the copy (writer opened with %s)',
    async (flags) => {
      const { log, sees, stop } = await follow({ 'app.log': '' }, { names });
      const writer = openSync(log, flags);
      writeSync(writer, 'before\n');
      await sees('before');
      copyFileSync(log, `${log}.1`);
      truncateSync(log);
      writeSync(writer, 'after, and longer than the file was\n');
      closeSync(writer);
      expect((await stop()).seen).toMatchObject([
        { file: 'app.log', text: 'before' },
        { file: 'app.log', text: 'after, and longer than the file was', line: 1 },
      ]);
    },
  );
});

it('reads new files from their start, in any encoding', async () => {
  const { directory, stop } = await follow({ 'old.log': Buffer.from('\ufeffold\r\n', 'utf16le') });
  appendFileSync(`${directory}/old.log`, Buffer.from('更多\r\n', 'utf16le'));
  writeFileSync(`${directory}/new.log`, '\ufefffirst\n');
  expect((await stop()).texts.sort()).toEqual(['first', '更多']);
});

it('gives the new entries of an old file that comes to match the filters', async () => {
  const { log, stop } = await follow({ 'app.log': '2020-01-01T00:00:00Z old\n' }, { names: ['mark*', 'new.log'] });
  const entry = [`${new Date().toISOString()} failed`, '\tat a.b.C'];
  appendFileSync(log, `${entry.join('\n')}\n`);
  renameSync(log, log.replace('app.log', 'new.log'));
  expect((await stop()).texts).toEqual(entry);
});

it('withholds secrets, also a file that turns out to be a key', async () => {
  const { directory, log, stop } = await follow({ '.env': '', 'app.log': '' });
  appendFileSync(`${directory}/.env`, 'A=1\n');
  appendFileSync(log, '-----BEGIN EC PRIVATE KEY-----\nMHcCAQEE\n');
  expect(await stop()).toMatchObject({ texts: [], skipped: [{ reason: 'secret', count: 2 }] });
});

it('withholds a secret that is linked in later, though other links were checked before', async () => {
  const { directory, sees, settle, stop } = await follow({ 'app.log': '' });
  const elsewhere = addDirectory(root, { '.env': 'A=1\n', plain: 'plain\n' });
  linkSync(`${elsewhere}/plain`, `${directory}/plain.log`);
  await sees('plain');
  linkSync(`${elsewhere}/.env`, `${directory}/linked.log`);
  await settle();
  const { texts, skipped } = await stop();
  expect(texts).not.toContain('A=1');
  expect(skipped).toMatchObject([{ reason: 'secret', samples: [`${directory}/linked.log`] }]);
});

it('refuses more files than it can hold open', async () => {
  const paths = [addDirectory(root, Object.fromEntries(Array.from({ length: 1_001 }, (_, index) => [index, ''])))];
  expect(await engine.search({ paths, follow: true })).toMatchObject({
    state: 'failed',
    reason: expect.stringContaining('At most 1000 files'),
  });
});

it('withholds a private key that is written to a long log, though it began before the follow', async () => {
  const [header, footer] = ['BEGIN', 'END'].map((word) => `-----${word} PRIVATE KEY-----\n`);
  const { log, settle, stop } = await follow({ 'app.log': `${'old\n'.repeat(300_000)}${header}first\n` });
  appendFileSync(log, `second\n${footer}between\n${header}`);
  await settle();
  appendFileSync(log, `third\n${footer}after\n`);
  const { texts, skipped } = await stop();
  expect([texts, skipped]).toEqual([
    ['between', header!.trim(), 'after'],
    [{ reason: 'secret', count: 1, samples: [log] }],
  ]);
});
