import { makeTree, removeTrees } from '@fleetfind/testkit';
import { linkSync, statSync } from 'node:fs';
import { addDirectory } from '../testing/content-search';
import { SecretLinks } from './secret-links';

afterAll(removeTrees);

it('gives no answer rather than wait for a slow survey, and runs one at a time', async () => {
  const directory = addDirectory(makeTree(), { secret: '', plain: '' });
  const [secret, plain] = ['secret', 'plain'].map((name) => {
    linkSync(`${directory}/${name}`, `${directory}/${name}-twin`);
    return statSync(`${directory}/${name}`);
  });
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  const listFiles = jest.fn(async function* () {
    await released;
    yield [`${directory}/secret`, `${directory}/plain`];
  });
  const secrets = {
    privatePaths: [],
    secretSymlinks: { changedMs: 0 },
    isSecret: (path: string) => path === `${directory}/secret`,
  };
  const links = new SecretLinks(secrets, { isRemote: () => false, listFiles }, 1);
  const startedMs = Date.now();
  const answers = () => [secret!, plain!].map((stats) => links.includes(stats, startedMs));

  expect(answers()).toEqual([undefined, undefined]);
  await links.surveyed();
  expect(answers()).toEqual([undefined, undefined]);

  release();
  while (answers().includes(undefined)) await new Promise(setImmediate);
  expect(answers()).toEqual([true, false]);
  expect(listFiles).toHaveBeenCalledTimes(1);
});
