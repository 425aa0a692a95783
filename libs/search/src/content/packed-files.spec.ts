import type { HostQuery } from '@fleetfind/contracts';
import { makeTree, removeTrees } from '@fleetfind/testkit';
import { execFileSync } from 'node:child_process';
import { gzipSync } from 'node:zlib';
import { addDirectory, searchContents } from '../testing/content-search';
import { closeEngines, TestEngine } from '../testing/test-engine';

const root = makeTree();
const engine = new TestEngine([root]);
afterAll(async () => {
  await closeEngines();
  removeTrees();
});

const xz = (input: string | Buffer, ...flags: string[]) =>
  execFileSync('xz', ['-c', '-0', ...flags], { input, maxBuffer: 2 ** 28 });
const gzipTimes = (times: number, text: string): Buffer => gzipSync(times === 1 ? text : gzipTimes(times - 1, text));
/** Only many files are worth sifting on worker threads. */
const others = Object.fromEntries(Array.from({ length: 50 }, (_, index) => [index, 'other\n']));
const LINES = 20_000;
const log = Array.from({ length: LINES }, (_, index) => `needle ${`${index * 7_919}`.repeat(20)}\n`).join('');

describe.each([
  ['koffi', engine],
  ['Node alone', new TestEngine([root], { withoutKoffi: true })],
])('with %s', (_, reader) => {
  it('unpacks lzma, padded members, and one compression inside another', async () => {
    const files = {
      lzma: xz(log, '--format=lzma'),
      twice: gzipTimes(2, log),
      xzInGzip: gzipSync(xz(log)),
      gzipInXz: xz(gzipSync(log)),
      padded: Buffer.concat([gzipSync(log.slice(0, 999)), gzipSync(log.slice(999)), Buffer.alloc(512)]),
    };
    const content = { pattern: '^needle \\d+$', regex: true, count: true };
    const { state, details } = await searchContents(reader, addDirectory(root, { ...files, ...others }), content);
    expect(state).toBe('complete');
    expect(details).toMatchObject(Object.fromEntries(Object.keys(files).map((name) => [name, { matchCount: LINES }])));
  });

  it('reports damage in any layer, and too many layers', async () => {
    const directory = addDirectory(root, {
      outer: gzipSync(xz(log)).subarray(0, -4),
      inner: xz(gzipSync(log).subarray(0, -4)),
      four: gzipTimes(4, 'needle\n'),
      five: gzipTimes(5, 'needle\n'),
    });
    const { skips, details } = await searchContents(reader, directory, { pattern: 'needle', count: true });
    expect(skips).toEqual(['corrupt inner', 'corrupt outer', 'unreadable five']);
    expect(Object.keys(details).sort()).toEqual(['four', 'inner', 'outer']);
  });
});

it('unpacks what compress made', async () => {
  const a = Buffer.from('1f9d906eca9421c3a68c02', 'hex');
  const directory = addDirectory(root, { a });
  expect((await searchContents(engine, directory, { pattern: 'needle' })).printed).toEqual(['a:1:needle']);
});

describe('an archive that is not unpacked', () => {
  const zip = Buffer.from('PK\x03\x04\x14\0\0\0\x08\0stored-name', 'latin1');
  const sevenZip = Buffer.from("7z\xbc\xaf'\x1c\0\x04", 'latin1');

  it('is a gap, and is searched as stored', async () => {
    const directory = addDirectory(root, { 'app.log.zip': zip, 'a.7z': sevenZip, 'b.gz': gzipSync(zip), ...others });
    const skips = ['unreadable a.7z', 'unreadable app.log.zip', 'unreadable b.gz'];
    const answer = await searchContents(engine, directory, { pattern: 'stored-name' });
    expect([answer.state, answer.skips, answer.hits.length]).toEqual(['partial', skips, 2]);
    expect((await searchContents(engine, directory, { pattern: 'other', absent: true })).hits).toEqual([]);
  });

  it("is only remarked on if it is a program's package, unless it was asked for", async () => {
    const directory = addDirectory(root, { 'a.jar': zip, 'b.WAR': zip, ...others });
    const search = (query?: HostQuery) => searchContents(engine, directory, { pattern: 'needle' }, query);
    expect(await search()).toMatchObject({
      state: 'complete',
      skips: [],
      reason: 'Packages such as jar files were searched as stored, without being unpacked.',
    });
    for (const query of [{ names: ['*.jar'] }, { paths: [`${directory}/a.jar`] }, { paths: [`${directory}/*.jar`] }])
      expect(await search(query)).toMatchObject({ state: 'partial', skips: ['unreadable a.jar'] });
  });
});
