import { makeTree, removeTrees } from '@fleetfind/testkit';
import { spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { announceGateway, localGateway } from './local-gateway';

afterAll(removeTrees);

it("finds a running gateway, but not one whose process id has become another program's", async () => {
  const [dir, gateway] = [makeTree(), { url: 'http://127.0.0.1:8080', token: 'secret' }];
  await announceGateway(dir, gateway);
  expect(await localGateway(dir)).toEqual(gateway);
  const stranger = spawn('cat');
  const file = `${dir}/running.json`;
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), pid: stranger.pid }));
  expect(await localGateway(dir).finally(() => stranger.kill())).toBeUndefined();
});
