import { makeTree, removeTrees } from '@fleetfind/testkit';
import { mkdirSync, renameSync, utimesSync, writeFileSync } from 'node:fs';
import { closeEngines, TestEngine } from '../testing/test-engine';

afterAll(closeEngines);
afterAll(removeTrees);

const OLD_NAMES = Array.from({ length: 40 }, (_name, number) => `d${number}/logs/old.log`);
const recent = { modifiedAfter: Date.now() - 86_400_000, limit: 50 };

async function hostWithOneLivelyDirectory() {
  const root = makeTree(Object.fromEntries([...OLD_NAMES, 'd20/logs/new.log'].map((name) => [name, ''])));
  for (const name of OLD_NAMES) utimesSync(`${root}/${name}`, 1_000, 1_000);
  const engine = await new TestEngine([root]).ready();
  await engine.search({ minSize: 1 });
  const namesFor = async (query) => (await engine.search(query)).hits.map(([file]) => file.slice(root.length + 1));
  return { root, namesFor };
}

test('a search for a few recent files begins where any earlier search saw one, and lists nothing twice', async () => {
  const { namesFor } = await hostWithOneLivelyDirectory();
  const names = await namesFor({ modifiedAfter: 0, limit: 50 });
  expect(names.slice(0, 2).toSorted()).toEqual(['d20/logs/new.log', 'd20/logs/old.log']);
  expect(names.toSorted()).toEqual([...OLD_NAMES, 'd20/logs/new.log'].toSorted());
});

test('that place stays outside a search that does not lead to it', async () => {
  const { root, namesFor } = await hostWithOneLivelyDirectory();
  for (const apart of [{ exclude: ['d20'] }, { exclude: ['logs'] }, { maxDepth: 2 }, { paths: [`${root}/d21`] }])
    expect(await namesFor({ ...recent, ...apart })).toEqual([]);
  expect(await namesFor({ ...recent, paths: [root, `${root}/d20`] })).toEqual(['d20/logs/new.log']);
});

test('files written elsewhere since, or moved, are found all the same', async () => {
  const { root, namesFor } = await hostWithOneLivelyDirectory();
  writeFileSync(`${root}/d3/logs/old.log`, 'written again');
  renameSync(`${root}/d20`, `${root}/moved`);
  mkdirSync(`${root}/d20/logs`, { recursive: true });
  writeFileSync(`${root}/d20/logs/other.log`, '');
  expect((await namesFor(recent)).toSorted()).toEqual(['d20/logs/other.log', 'd3/logs/old.log', 'moved/logs/new.log']);
});
