// A process that holds many hosts: the real link, protocol and job runner, over an engine that always finds one file.
// With `bare`, it holds plain BullMQ workers that answer on a stream, as the floor to compare with.
import { serveHost } from '@fleetfind/agent';
import type { Enrolment, Hit } from '@fleetfind/contracts';
import type { Engine } from '@fleetfind/search';
import { Worker, type Job } from 'bullmq';
import { Redis } from 'ioredis';
import { once } from 'node:events';

export type Simulation = { hosts: (Enrolment & { password: string })[] } | { bare: string[]; redisUrl: string };

const HIT: Hit = ['/var/log/nginx/error.log', 'file', 1_024, 0, 0, 'root', 'root', 0o644];
const noFiles = (): Promise<never> => Promise.reject(new Error('A simulated host has no files.'));

const engine: Engine = {
  search: async (_task, observer) => {
    await observer.batch({ type: 'hits', json: JSON.stringify([HIT]) });
    return { state: 'complete', truncated: false, skipped: [], scanned: 1, searched: ['/var/log'], missingPaths: [] };
  },
  preview: noFiles,
  download: noFiles,
  status: () => ({ state: 'ready', entries: 1 }),
  close: () => Promise.resolve(),
};

function serveBare(queue: string, redisUrl: string): Promise<unknown> {
  const connection = new Redis(redisUrl, { maxRetriesPerRequest: null });
  const reply = (job: Job<{ stream: string }>): Promise<unknown> =>
    connection.xadd(job.data.stream, '*', 'hits', JSON.stringify([HIT]));
  return new Worker(queue, reply, { connection, drainDelay: 10 }).waitUntilReady();
}

process.send?.('started');
const [simulation] = (await once(process, 'message')) as [Simulation];
process.on('disconnect', () => process.exit());
const settings = { roots: ['/var/log'], concurrency: 4, onError: () => undefined };
if ('bare' in simulation) await Promise.all(simulation.bare.map((queue) => serveBare(queue, simulation.redisUrl)));
else await Promise.all(simulation.hosts.map((host) => serveHost(host, engine, settings).online));
process.send?.('ready');
