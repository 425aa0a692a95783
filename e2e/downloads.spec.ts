import { makeTree, removeTrees, startFleet, until, type TestFleet } from '@fleetfind/testkit';
import { Redis } from 'ioredis';
import { truncateSync } from 'node:fs';

const SIZE = 4 * 2 ** 20;
const AT_ONCE = 12;

let fleet: TestFleet;
let redis: Redis;

afterAll(async () => {
  redis?.disconnect();
  await fleet?.stop();
  removeTrees();
});

it('serves downloads that together are more than Redis buffers for one subscriber, and then lets go', async () => {
  const root = makeTree({ 'big.bin': '' });
  truncateSync(`${root}/big.bin`, SIZE);
  fleet = await startFleet({
    hosts: { 'web-01': { roots: [root] } },
    redis: { config: ['client-output-buffer-limit pubsub 4mb 0 0'] },
  });
  redis = new Redis(fleet.redis.url);
  const connections = async () => String(await redis.client('LIST')).split('\n').length;
  await fleet.search({ query: {} });
  const before = await connections();

  fleet.agent('web-01').pause();
  const sizes = Array.from({ length: AT_ONCE }, async () => {
    const response = await fleet.fetch(`/api/files?host=web-01&path=${root}/big.bin`);
    return (await response.arrayBuffer()).byteLength;
  });
  await until(async () => (await fleet.host('web-01'))?.queued === AT_ONCE);
  // While the gateway reads nothing, every download sends all that it may.
  const published = async () => Number(/cmdstat_publish:calls=(\d+)/.exec(await redis.info('commandstats'))?.[1]);
  const publishedBefore = await published();
  fleet.gateway.pause();
  fleet.agent('web-01').resume();
  await until(async () => (await published()) - publishedBefore >= 4 * AT_ONCE);
  fleet.gateway.resume();

  expect(await Promise.all(sizes)).toEqual(Array(AT_ONCE).fill(SIZE));
  await until(async () => (await connections()) <= before);
});
