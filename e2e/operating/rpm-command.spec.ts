import { chmodSync } from 'node:fs';
import { makeTree, removeTrees } from '@fleetfind/testkit';
import { run } from './commands';

afterAll(removeTrees);

it.each([['--root', '/var/log'], ['--root=/var/log'], ['--data-dir', '/srv/agent']])(
  "the RPM's join line refuses %s, which its service would never see",
  async (...flags) => {
    const asRoot = makeTree({ id: '#!/bin/sh\necho 0\n' });
    chmodSync(`${asRoot}/id`, 0o755);
    const line = ['/bin/sh', 'deploy/rpm/fleetfind', 'agent', '--join', 'https://127.0.0.1:1', ...flags];
    expect(await run(line, { PATH: asRoot, FLEETFIND_JOIN_TOKEN: 'token' })).toMatchObject({
      status: 2,
      output: expect.stringMatching(
        /would not see --(root|data-dir)\. Put its settings in \/etc\/fleetfind\/agent\.yaml/,
      ),
    });
  },
);
