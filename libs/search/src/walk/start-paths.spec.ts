import { makeTree, removeTrees } from '@fleetfind/testkit';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { closeEngines, TestEngine } from '../testing/test-engine';

let home: string;
let engine: TestEngine;
const at = (...paths: string[]): string[] => paths.map((path) => `${home}/${path}`);

beforeAll(() => {
  home = makeTree({
    'log/a.log': '',
    'log/app/nginx.log': '',
    'log/nginx/deep/access.log': '',
    'log/[old]/b.log': '',
    'log/.hidden/c.log': '',
    'disk/data/d': '',
    'private/there': '',
    'log-other/e': '',
    release: '',
  });
  symlinkSync('disk/data', `${home}/data`);
  symlinkSync('../private', `${home}/log/out`);
  symlinkSync('../private/nothing', `${home}/log/out-dangling`);
  symlinkSync('nginx/../app', `${home}/log/current`);
  symlinkSync('app/nginx.log', `${home}/log/latest`);
  symlinkSync('loop', `${home}/log/loop`);
  engine = new TestEngine(at('log', 'data', 'release', 'later'));
});
afterAll(closeEngines);
afterAll(removeTrees);

test('without paths, every root is searched under its configured name, and that is complete', async () => {
  const answer = await engine.search({ names: ['d', 'release', 'a.log', 'there', 'e'] });
  expect(answer).toMatchObject({ state: 'complete', files: at('data/d', 'log/a.log', 'release') });
  expect(answer.searched).toEqual(at('log', 'data', 'release'));
});

test.each([['/'], ['home']])('an ancestor of the roots (%s) searches them, and is partial', async (path) => {
  const answer = await engine.search({ paths: [path === '/' ? path : home], names: ['d', 'release', 'there'] });
  expect(answer).toMatchObject({
    state: 'partial',
    files: at('data/d', 'release'),
    skipped: [{ reason: 'outside-roots' }],
  });
});

test('depth and exclusions count from the ancestor that was asked for', async () => {
  expect((await engine.search({ paths: [home], maxDepth: 1, type: 'any' })).files).toEqual(
    at('data', 'log', 'release'),
  );
  expect((await engine.search({ paths: [home], exclude: ['log'] })).files).toEqual(at('data/d', 'release'));
});

test('a refusal names the path and the roots, and is the same whatever lies outside', async () => {
  const paths = at(
    'private',
    'private/there',
    'private/nothing',
    'log-other',
    'log/out',
    'log/out/nothing',
    'log/out-dangling',
    'priv*',
    'private/*',
    'nothing*',
  );
  for (const path of paths) {
    expect(await engine.search({ paths: [path] })).toMatchObject({
      state: 'refused',
      reason: `Outside what may be searched on this host: ${path}. Search within the allowed roots: ${at('log', 'data', 'release').join(', ')}.`,
      skipped: [{ reason: 'outside-roots', count: 1, samples: [path] }],
      files: [],
      searched: [],
      missingPaths: [],
    });
  }
});

test('missing paths are named as they were written, and leave no gap', async () => {
  const missing = at('log/nothing/', 'log/*.none', 'log/a.log/below', 'log/loop', 'later/x');
  const answer = await engine.search({ paths: [...missing, `${home}/data`] });
  expect(answer).toMatchObject({ state: 'complete', files: at('data/d'), missingPaths: missing });
});

test('a start path may be a file or a link, and is reported as it was asked for', async () => {
  const answer = await engine.search({ paths: at('log//current/./', 'log/a.log') });
  expect(answer.files).toEqual(at('log/a.log', 'log/current/nginx.log'));
  expect((await engine.search({ paths: at('log/latest') })).hits).toMatchObject([
    { 0: `${home}/log/latest`, 1: 'file' },
  ]);
  expect((await engine.search({ paths: at('log/a.log'), names: ['*.conf'] })).files).toEqual([]);
});

test('overlapping paths report a file once', async () => {
  const paths = at('log', 'log/nginx', 'log/a.log', 'log/app', 'log/current', 'log/app/nginx.log', 'log/latest');
  expect((await engine.search({ paths, names: ['*.log'] })).files).toEqual(
    at('log/.hidden/c.log', 'log/[old]/b.log', 'log/a.log', 'log/app/nginx.log', 'log/nginx/deep/access.log'),
  );
  const shallow = await engine.search({ paths: at('log', 'log/nginx/deep'), names: ['*.log'], maxDepth: 1 });
  expect(shallow.files).toEqual(at('log/a.log', 'log/nginx/deep/access.log'));
});

test.each([
  ['log/[a.]*/*.log', ['log/.hidden/c.log', 'log/app/nginx.log']],
  ['log/[old]', ['log/[old]/b.log']],
  ['log/NGINX*', []],
  ['log/**/*nginx*', ['log/app/nginx.log', 'log/nginx/deep/access.log']],
  ['log/nginx/**', ['log/nginx/deep/access.log']],
])('the glob %s is expanded on the host', async (glob, files) => {
  expect(await engine.search({ paths: at(glob) })).toMatchObject({ state: 'complete', files: at(...files) });
});

test.each([['*/d'], ['**/d']])(
  'the glob %s, which starts outside, finds what lies in the roots and is partial',
  async (glob) => {
    expect(await engine.search({ paths: at(glob) })).toMatchObject({ state: 'partial', files: at('data/d') });
  },
);

test('what a glob matched is left out if it is excluded', async () => {
  const answer = await engine.search({ paths: at('log/**/*nginx*'), exclude: ['APP'] });
  expect(answer.files).toEqual(at('log/nginx/deep/access.log'));
});

test("a scope's paths confine a search, also through links", async () => {
  const scope = { contents: false, paths: at('log/nginx') };
  const files = at('log/nginx/deep/access.log');
  expect(await engine.search({}, { scope })).toMatchObject({ state: 'complete', files });
  expect(await engine.search({ paths: at('log') }, { scope })).toMatchObject({ state: 'partial', files });
  expect(await engine.search({ paths: at('log/*') }, { scope })).toMatchObject({ state: 'partial', files });
  for (const path of at('log/app', 'log/current', 'log/nothing', 'later')) {
    const answer = await engine.search({ paths: [path] }, { scope });
    expect(answer).toMatchObject({ state: 'refused', reason: expect.stringContaining(`roots: ${home}/log/nginx.`) });
  }
  expect((await engine.search({}, { scope: { contents: false, paths: at('private') } })).state).toBe('refused');
});

test.each([[{ content: { pattern: 'x' } }], [{ hash: true }], [{ follow: true }]])(
  '%j is refused without the right to read contents',
  async (query) => {
    expect(await engine.search(query, { scope: { contents: false } })).toMatchObject({ state: 'refused', files: [] });
  },
);

test('a root that appears later is searched', async () => {
  mkdirSync(`${home}/later`);
  writeFileSync(`${home}/later/new`, '');
  expect((await engine.search({ names: ['new'] })).files).toEqual(at('later/new'));
});
