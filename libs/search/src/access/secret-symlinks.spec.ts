import { makeTree, removeTrees, until } from '@fleetfind/testkit';
import { linkSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { addDirectory, searchContents } from '../testing/content-search';
import { closeEngines, TestEngine } from '../testing/test-engine';
import { statOf } from './secret-links';
import { SecretNames } from './secret-names';
import { SecretSymlinks } from './secret-symlinks';

jest.mock('./secret-links', () => {
  const actual = jest.requireActual<{ statOf: typeof statOf }>('./secret-links');
  return { ...actual, statOf: jest.fn(actual.statOf) };
});

afterAll(async () => {
  await closeEngines();
  removeTrees();
});

it('withholds what a link with the name of a secret leads to, from anywhere in the roots', async () => {
  const [root, otherRoot] = [makeTree(), makeTree()];
  const names = ['production.conf', 'chained', 'aws/credentials', 'aws/notes', 'venv/activate', 'allowed'];
  const directory = addDirectory(root, Object.fromEntries(names.map((name) => [name, 'a\n'])));
  const links = {
    '.env': `${directory}/production.conf`,
    '.pgpass': 'step',
    step: `${directory}/chained`,
    '.aws': `${directory}/aws`,
    'python.env': `${directory}/venv`,
    '.netrc': `${directory}/allowed`,
    '.bash_history': '/dev/null',
    '.envrc': 'nowhere',
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, `${otherRoot}/${name}`);
  const engine = await new TestEngine([root, otherRoot], { secrets: { allow: ['allowed'] } }).ready();

  const path = `${directory}/production.conf`;
  const task = { kind: 'preview', scope: { contents: true }, path, line: 1, before: 0, after: 0 } as const;
  await expect(engine.engine.preview(task, new AbortController().signal)).rejects.toMatchObject({ code: 'secret' });
  expect(await searchContents(engine, directory, { pattern: 'a' })).toMatchObject({
    printed: ['allowed:1:a', 'aws/notes:1:a', 'venv/activate:1:a'],
    skips: ['secret aws/credentials', 'secret chained', 'secret production.conf'],
  });
});

it("withholds the target's hard links for as long as the link is there", async () => {
  const root = makeTree();
  const directory = addDirectory(root, { target: 'a\n' });
  linkSync(`${directory}/target`, `${directory}/twin`);
  const engine = await new TestEngine([root]).ready();
  const printed = async () => (await searchContents(engine, directory, { pattern: 'a' })).printed;
  // A survey of hard links stands only for files that were already old.
  while (Date.now() < statSync(`${directory}/twin`).ctimeMs + 50) await new Promise(setImmediate);

  expect(await printed()).toEqual(['target:1:a', 'twin:1:a']);
  symlinkSync(`${directory}/target`, `${root}/.env`);
  await until(async () => !(await printed()).includes('target:1:a'));
  expect(await printed()).toEqual([]);
  rmSync(`${root}/.env`);
  await until(async () => (await printed()).length === 2);
});

describe('a survey', () => {
  function surveyed() {
    const directory = addDirectory(makeTree(), { target: '' });
    const [link, target] = [`${directory}/.env`, `${directory}/target`];
    const symlinks = new SecretSymlinks(new SecretNames(), {
      isRemote: () => false,
      resolve: async () => ({ realPath: target }),
      listLinks: async function* () {
        yield [link];
      },
    });
    const isHidden = async () => {
      await symlinks.update();
      return symlinks.includes(target);
    };
    return { link, target, isHidden };
  }

  it('is made again for the next task', async () => {
    const { link, target, isHidden } = surveyed();
    symlinkSync(target, link);
    expect(await isHidden()).toBe(true);
    rmSync(link);
    expect(await isHidden()).toBe(false);
  });

  it.each([
    [0, 1_000, true],
    [1_000, 1_000, true],
    [1_000, 0, false],
  ])('of a link of user %d to a file of user %d hides it: %s', async (ofLink, ofTarget, hides) => {
    // Only root could give files away.
    for (const uid of [ofLink, ofTarget])
      jest.mocked(statOf).mockResolvedValueOnce({ uid, isDirectory: () => false } as never);
    expect(await surveyed().isHidden()).toBe(hides);
  });
});
