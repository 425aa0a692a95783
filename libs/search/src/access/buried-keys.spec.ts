import type { HostContent, PreviewTask } from '@fleetfind/contracts';
import { makeTree, removeTrees } from '@fleetfind/testkit';
import { execFileSync } from 'node:child_process';
import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { addDirectory, searchContents } from '../testing/content-search';
import { closeEngines, TestEngine } from '../testing/test-engine';

const key = generateKeyPairSync('rsa', { modulusLength: 4_096 })
  .privateKey.export({ type: 'pkcs8', format: 'pem' })
  .toString();
const keyLines = key.trimEnd().split('\n');
const inside = keyLines[45]!;
const FILLER_LINES = 700_000;
const filler = 'filler\n'.repeat(FILLER_LINES);
const around = (secret: string) => `${filler}needle before\n${secret}needle after\n`;
const text = around(key);
const files = {
  plain: text,
  gzip: gzipSync(text),
  twice: gzipSync(execFileSync('zstd', ['-c'], { input: text })),
  wide: Buffer.from(`\ufeff${text}`, 'utf16le'),
  logged: around(key.replace(/^(?=.)/gm, '[main] ')),
  json: around(`${JSON.stringify({ key })}\n`),
  overlong: around(`${'x'.repeat(3_096_000)}${JSON.stringify(key).repeat(60)}\n`),
  encrypted: around(
    key.replace('\n', '\nProc-Type: 4,ENCRYPTED\nDEK-Info: DES-EDE3-CBC,00\n\n').replace(/^/gm, '> ').slice(0, -2),
  ),
  flattened: around(`${key.replaceAll('\n', ' ')}\n`),
  escapedTwice: around(`${JSON.stringify(JSON.stringify({ key }))}\n`),
  xml: around(`<key>${key.replaceAll('\n', '&#10;')}</key>\n`),
  table: around(key.replace(/^.+$/gm, '| $& |')),
  putty: around(`PuTTY-User-Key-File-3: ssh-rsa\nPrivate-Lines: 1\n${inside}\nPrivate-MAC: 00\n`),
  kube: around(`    client-key-data: LS0tLS${inside}\n`),
};
const names = Object.keys(files).sort();

const root = makeTree();
const directory = addDirectory(root, files);
const engine = new TestEngine([root], { secrets: { allow: ['allowed'] } });
const scope = { contents: true };
const { signal } = new AbortController();
afterAll(async () => {
  await closeEngines();
  removeTrees();
});

const leaksIn = (answer: unknown) => {
  const json = JSON.stringify(answer);
  return keyLines.slice(1, -1).filter((line) => json.includes(line.slice(0, 12)));
};
const preview = (name: string, rest: Partial<PreviewTask>) =>
  engine.engine.preview(
    { kind: 'preview', scope, path: `${directory}/${name}`, line: 1, before: 0, after: 60, ...rest },
    signal,
  );

async function download(path: string) {
  const chunks: Buffer[] = [];
  const sink = { opened: jest.fn(), bytes: async (bytes: Buffer) => void chunks.push(Buffer.from(bytes)) };
  const error = await engine.engine.download({ kind: 'download', scope, path }, sink, signal).catch((e: unknown) => e);
  return { error, wasBegun: sink.opened.mock.calls.length > 0, bytes: Buffer.concat(chunks) };
}

it.each<HostContent>([
  { pattern: inside },
  { pattern: inside.slice(0, 20).replaceAll('+', '.'), regex: true, count: true },
  { pattern: '*****' },
  { pattern: 'not in any' },
  { pattern: 'not in any', absent: true },
])('answers alike whether or not a key holds %j', async (content) => {
  expect(await searchContents(engine, directory, content)).toMatchObject({
    state: 'partial',
    hits: [],
    skipped: [{ reason: 'secret', count: names.length }],
  });
});

it('finds the lines around a key, and shows none of it as their context', async () => {
  const answer = await searchContents(engine, directory, { pattern: 'needle', context: 20 });
  for (const name of names) expect(answer.matches[name]).toMatchObject([{ line: FILLER_LINES + 1 }, {}]);
  expect(answer.matches.plain![1]!.line).toBe(FILLER_LINES + keyLines.length + 2);
  expect(leaksIn(answer)).toEqual([]);
});

it.each(names)('shows none of the key in a preview of %s', async (name) => {
  const page = await preview(name, { line: FILLER_LINES + 1 });
  expect([page.lines[0]!.text, page.lines.at(-1)!.text]).toEqual(['needle before', 'needle after']);
  expect(leaksIn(page)).toEqual([]);
});

it('is not led into a key by an offset, or to disguise one by an encoding', async () => {
  const page = await preview('plain', { line: FILLER_LINES + 47, offset: text.indexOf(inside) });
  expect(page.lines[0]!.text).toBe('*'.repeat(inside.length));
  await expect(preview('plain', { encoding: 'utf-16le' })).rejects.toMatchObject({ code: 'secret' });
});

it.each(names)('refuses to download %s', async (name) => {
  expect(await download(`${directory}/${name}`)).toMatchObject({ error: { code: 'secret' }, wasBegun: false });
});

it.each(['plain', 'gzip'])('breaks off the download of a huge %s file before its key', async (form) => {
  const start = `${randomBytes(18_000_000).toString('base64')}\n`;
  const bytes = form === 'gzip' ? gzipSync(start + key, { level: 0 }) : start + key;
  const sent = await download(`${addDirectory(root, { huge: bytes })}/huge`);
  expect(sent).toMatchObject({ error: { code: 'secret' }, wasBegun: true });
  expect(sent.bytes.length).toBeLessThan(start.length);
});

it('lets a header without an end hide only what a key could fill', async () => {
  const forged = addDirectory(root, { log: `${filler}GET /${keyLines[0]}\n${filler}needle\n` });
  expect(await searchContents(engine, forged, { pattern: 'needle' })).toMatchObject({
    printed: [`log:${2 * FILLER_LINES + 2}:needle`],
    skips: ['secret log'],
  });
});

it.each([
  `ERROR expected ${keyLines[0]} but got nothing`,
  `ERROR no "${keyLines[0]}" In this file`,
  `ERROR a key must start with ${keyLines[0]}`,
  `ERROR put it between ${keyLines[0]} and ${keyLines.at(-1)}`,
  `ERROR in: if (text.startsWith('${keyLines[0]}'))\nelse`,
  'ERROR cannot read PuTTY-User-Key-File-3: ssh-rsa',
])('reads all of a log that only says %j', async (mention) => {
  const entries = `${mention}\n${`ERROR in /api/orders, request ${'0f'.repeat(32)}\n`.repeat(20)}`;
  const deep = filler + entries;
  const logs = addDirectory(root, { small: entries, top: entries + filler, deep, gzip: gzipSync(deep) });
  for (const encoding of [undefined, 'gbk']) {
    const { state, details } = await searchContents(engine, logs, { pattern: 'error', count: true, encoding });
    expect([state, Object.values(details).map(({ matchCount }) => matchCount)]).toEqual(['complete', [21, 21, 21, 21]]);
  }
  expect((await download(`${logs}/deep`)).bytes.length).toBe(deep.length);
});

it('withholds a key wherever reading is cut between its header and its body', async () => {
  const logged = `a mention of ${keyLines[0]}\n${key.replace(/^(?=.)/gm, '[main] ')}`;
  const padded = Array.from({ length: 12 }, (_, step) =>
    logged.replace('[main]', `${'.'.repeat(1_880 + 16 * step)}$&`),
  );
  const logs = addDirectory(root, { log: filler + padded.join('filler\n'.repeat(10_000)) });
  expect(await searchContents(engine, logs, { pattern: keyLines[1]! })).toMatchObject({
    hits: [],
    skips: ['secret log'],
  });
});

it('reads a program that only names the header, and what the host allows', async () => {
  const others = addDirectory(root, { program: `${filler}\0${keyLines[0]}\n\0${inside}\0`, allowed: text });
  const { skips, details } = await searchContents(engine, others, { pattern: inside });
  expect([skips, Object.keys(details).sort()]).toEqual([[], ['allowed', 'program']]);
  expect((await download(`${others}/allowed`)).bytes.length).toBe(text.length);
});
