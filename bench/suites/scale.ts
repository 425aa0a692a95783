import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { randomUUID } from 'node:crypto';
import { race, type Runner } from '../harness/race';
import { withFleet, type Suite } from '../harness/suite';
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
      } finally {
        await Promise.all(queues.map((queue) => queue.close()));
        redis.disconnect();
        for (const child of children) child.kill();
      }
    });
  }
};
