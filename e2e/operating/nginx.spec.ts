import type { JoinToken } from '@fleetfind/contracts';
import { makeTree, removeTrees, startFleet, type TestFleet } from '@fleetfind/testkit';
import { startService, stopServices } from './commands';
import { startNginx, type NginxProxy } from './nginx-proxy';

let fleet: TestFleet;
let proxy: NginxProxy;
let root: string;

beforeAll(async () => {
  root = makeTree({ 'a.log': '' });
  fleet = await startFleet({ hosts: { quick: { roots: [root] }, slow: { roots: [root] } } });
});
afterEach(() => proxy.stop());
afterAll(async () => {
  await stopServices();
  await fleet.stop();
  removeTrees();
});

it.each(['shipped', 'default'] as const)('nginx (%s) passes a hit on while the search still runs', async (kind) => {
  proxy = await startNginx(kind, [fleet.url], fleet.token);
  fleet.agent('slow').pause();
  const stream = await proxy.api.open({ query: { names: ['a.log'] } });
  await stream.readUntil(() => stream.files.length > 0).finally(() => fleet.agent('slow').resume());
  // Had nginx held the hit until the end, the paused host could not have answered.
  expect((await stream.finish()).states).toEqual({ quick: 'complete', slow: 'complete' });
});

it("a gateway behind the shipped nginx names the proxy's address in the join line", async () => {
  const env = { FLEETFIND_REDIS_URL: fleet.redis.url };
  const gateway = startService(['gateway', '--port', '0', '--behind-proxy'], env);
  const url = await gateway.waitFor(() => /listening on (\S+)\n/.exec(gateway.output)?.[1]);
  proxy = await startNginx('shipped', [url], fleet.token);
  const { command } = await proxy.api.json<JoinToken>('/api/join-tokens', { body: {} });
  expect(command.split(' --join ')[1]).toBe(proxy.api.url);
});
