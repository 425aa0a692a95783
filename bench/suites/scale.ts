import type { HostInfo } from '@fleetfind/contracts';
import { until, type TestFleet } from '@fleetfind/testkit';
import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { race, type Runner } from '../harness/race';
import { withFleet, type Suite } from '../harness/suite';
import type { Row } from '../harness/table';
import { search } from '../harness/timed-search';
import { simulate, simulateHosts } from '../simulation/start-simulation';

/** Adds a job to each queue and waits for each reply: the least that any design on BullMQ must do. */
function bareFanOut(redis: Redis, queues: Queue[]): Runner {
  return async () => {
    const stream = `bare:${randomUUID()}`;
    const started = performance.now();
    await Promise.all(queues.map((queue) => queue.add('job', { stream }, { removeOnComplete: true })));
    const replies: string[] = [];
    for (let after = '0'; replies.length < queues.length; after = replies.at(-1) ?? after) {
      const entries = (await redis.xread('BLOCK', 10_000, 'STREAMS', stream, after))?.[0]?.[1] ?? [];
      replies.push(...entries.map(([id]) => id));
    }
    return { ms: performance.now() - started, answer: () => replies.map(() => '/var/log/nginx/error.log') };
  };
}

/** All hosts lose Redis together. Gives how long they take to answer again, and how slow Redis gets meanwhile. */
async function returnTogether(fleet: TestFleet, count: number): Promise<Row[]> {
  await fleet.redis.stop();
  // Long enough for every host to have backed off as far as it ever does.
  await delay(15_000);
  await fleet.startRedis();
  const started = performance.now();
  const redis = new Redis(fleet.redis.url);
  const pings: number[] = [];
  const pinger = setInterval(() => {
    const sent = performance.now();
    redis.ping().then(() => pings.push(performance.now() - sent), console.error);
  }, 20);
  await until(async () =>
    (await delay(500).then(() => fleet.json<{ hosts: HostInfo[] }>('/api/hosts'))).hosts.every(({ online }) => online),
  );
  await search(fleet, { names: ['error.log'] })();
  const ms = performance.now() - started;
  clearInterval(pinger);
  await redis.quit();
  const name = `${count.toLocaleString('en')} hosts return after a Redis restart`;
  return [
    { case: `${name}: all have answered a search`, ours: ms, unit: 'ms' },
    { case: `${name}: Redis's slowest reply`, ours: Math.max(...pings), unit: 'ms' },
  ];
}

export const scale: Suite = async function* () {
  for (const count of [100, 300, 1_000]) {
    const names = Array.from({ length: count }, (_host, number) => `host-${number}`);
    yield* withFleet({}, async function* (fleet) {
      const children = [await simulateHosts(fleet, names), await simulate({ bare: names, redisUrl: fleet.redis.url })];
      const redis = new Redis(fleet.redis.url, { enableAutoPipelining: true }).setMaxListeners(0);
      const queues = names.map((name) => new Queue(name, { connection: redis }));
      try {
        const peers = [{ name: 'bare BullMQ fan-out', run: bareFanOut(redis, queues), leastRatio: 1 / 3 }];
        yield race({
          case: `${count.toLocaleString('en')} simulated hosts`,
          ours: search(fleet, { names: ['error.log'] }),
          peers,
          runs: 9,
        });
        children[1]!.kill();
        await Promise.all(queues.map((queue) => queue.close()));
        redis.disconnect();
        if (count === 1_000) yield returnTogether(fleet, count);
      } finally {
        redis.disconnect();
        for (const child of children) child.kill();
      }
    });
  }
};
