import { makeTree, removeTrees } from '@fleetfind/testkit';
import { closeSync, readFileSync, renameSync, symlinkSync } from 'node:fs';
import { closeEngines, TestEngine } from '../testing/test-engine';
import { AccessPolicy, type FileSystemView } from './access-policy';
import { openAndVerify, openThroughProc, openWithoutLinks } from './open-without-links';

afterAll(async () => {
  await closeEngines();
  removeTrees();
});

describe.each([
  ['natively', async (path: string) => openWithoutLinks(path, false)],
  ['through /proc', openThroughProc],
  ['without /proc', openAndVerify],
])('opening %s', (_, open) => {
  const root = makeTree({ 'real/deep/a': 'text' });
  symlinkSync(`${root}/real`, `${root}/swapped`);
  symlinkSync(`${root}/real/deep/a`, `${root}/real/link`);

  it('reads a path that holds no link', async () => {
    const fd = await open(`${root}/real/deep/a`);
    expect(readFileSync(fd, 'utf8')).toBe('text');
    closeSync(fd);
  });

  it.each(['swapped/deep/a', 'real/link'])('refuses %s', async (name) => {
    await expect(open(`${root}/${name}`)).rejects.toMatchObject({ code: expect.stringMatching(/^(missing|ELOOP)$/) });
  });
});

it.each([false, true])(
  'reads nothing outside when a directory becomes a link mid-search (without koffi: %s)',
  async (withoutKoffi) => {
    const files = (text: string) =>
      Object.fromEntries(Array.from({ length: 1_500 }, (_, index) => [`logs/${index}`, text.repeat(20)]));
    const [root, outside] = [makeTree(files(`needle ${'x'.repeat(300)}\n`)), makeTree(files('needle outside\n'))];
    let isSwapped = false;
    const batch = async () => {
      if (isSwapped) return;
      isSwapped = true;
      renameSync(`${root}/logs`, `${outside}/moved`);
      symlinkSync(`${outside}/logs`, `${root}/logs`);
    };
    const { hits } = await new TestEngine([root], { withoutKoffi }).search(
      { content: { pattern: 'needle' } },
      { batch },
    );
    expect(hits.length).toBeGreaterThan(0);
    expect(hits.length).toBeLessThan(1_500);
    expect(JSON.stringify(hits)).not.toContain('outside');
  },
);

it('never takes "/" as a root, by name or through a link', async () => {
  const view = {} as FileSystemView;
  expect(() => new AccessPolicy({ roots: ['/var/..'], privatePaths: [] }, view)).toThrow('cannot be a root');
  const link = `${makeTree()}/everything`;
  symlinkSync('/', link);
  const policy = new AccessPolicy({ roots: [link], privatePaths: [] }, view);
  await policy.refresh();
  expect(policy.allows('/etc/passwd', { contents: true })).toBe(false);
});
