import { readdirSync, symlinkSync } from 'node:fs';
import { findOnPath } from '@fleetfind/redis-server';
import { makeTree, removeTrees } from '@fleetfind/testkit';
import { fleetfind, startService, stopServices } from '../operating/commands';

afterEach(stopServices);
afterAll(removeTrees);

/** A machine that has no Redis, and of the package managers only the one named. */
function machineWith(manager?: string) {
  const bin = makeTree();
  const hidden = /^(redis|valkey|apt-get$|dnf$|brew$|micromamba$)/;
  for (const name of readdirSync('/usr/bin')) if (!hidden.test(name)) symlinkSync(`/usr/bin/${name}`, `${bin}/${name}`);
  if (manager) symlinkSync(findOnPath(manager)!, `${bin}/${manager}`);
  return { PATH: bin, XDG_CACHE_HOME: makeTree() };
}

it.each(['apt-get', 'micromamba'])('up fetches Redis with %s, once', async (manager) => {
  const up = startService(['up', '--port', '0', '--no-agent', '--data-dir', makeTree()], machineWith(manager));
  await up.waitFor(() => up.output.includes('Sign in:'), 500_000);
  expect(up.output).toMatch(new RegExp(`Fetching .* with ${manager}`));
  await up.stop();

  up.start();
  await up.waitFor(() => up.output.includes('Sign in:'));
  expect(up.output).not.toContain('Fetching');
});

it('up says how to install Redis when it cannot fetch it', async () => {
  const refusal = await fleetfind(['up', '--port', '0'], machineWith());
  expect(refusal).toMatchObject({ status: 2, output: expect.stringContaining('dnf module install redis:6') });
});
