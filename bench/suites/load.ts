import type { Query, StartedTurn } from '@fleetfind/contracts';
import type { TestApi, TestFleet } from '@fleetfind/testkit';
import { Redis } from 'ioredis';
import { appendFileSync, writeFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { megabytes } from '../harness/process-use';
import { percentile } from '../harness/race';
import { EVERYTHING, oneHost, withFleet, type Suite } from '../harness/suite';
import type { Row } from '../harness/table';
import { search, send } from '../harness/timed-search';
import { RARE_NAME } from './name-race';

const FOLLOWS = 25;
const READERS_PER_FOLLOW = 200;
const SOAK_SEARCHES = 20_000;

async function firstHitMs(api: TestApi, query: Query): Promise<number> {
  const started = performance.now();
  let ms: number | undefined;
  for await (const chunk of await send(api, '/api/ai-search', { query })) {
    if ((chunk as Buffer).includes('"type":"result"')) ms ??= performance.now() - started;
  }
  if (ms === undefined) throw new Error('The search had no hit.');
  return ms;
}

async function askRedis(fleet: TestFleet, ...command: [string, ...string[]]): Promise<string> {
  const redis = new Redis(fleet.redis.url);
  return String(await redis.call(...command).finally(() => redis.disconnect()));
}

/** Each follow gets a line a second, so the gateway writes 5,000 events a second while the searches are timed. */
async function* manyStreams(fleet: TestFleet, logs: string, query: Query): AsyncGenerator<Row[], void> {
  const turns: string[] = [];
  const streams: IncomingMessage[] = [];
  for (let follow = 0; follow < FOLLOWS; follow++) {
    writeFileSync(`${logs}/${follow}.log`, '');
    const body = { query: { hosts: ['small'], paths: [`${logs}/${follow}.log`], follow: true } };
    const { turnId } = await fleet.json<StartedTurn>('/api/turns', { body });
    turns.push(turnId);
    const open = async (): Promise<IncomingMessage> =>
      (await send(fleet, `/api/chat/stream?turnId=${turnId}`)).on('error', () => undefined).resume();
    streams.push(...(await Promise.all(Array.from({ length: READERS_PER_FOLLOW }, open))));
  }
  let line = 0;
  const writer = setInterval(
    () => appendFileSync(`${logs}/${line++ % FOLLOWS}.log`, `line ${line}\n`),
    1_000 / FOLLOWS,
  );
  const times: number[] = [];
  while (times.length < 500) times.push(await firstHitMs(fleet, query));
  clearInterval(writer);
  if (streams.some(({ destroyed }) => destroyed)) throw new Error('A stream was dropped.');
  // Less the connection that asks.
  const connections =
    (await askRedis(fleet, 'CLIENT', 'LIST')).split('\n').filter((client) => client.includes('user=default')).length -
    1;
  yield [
    {
      case: '5,000 open streams: gateway memory (RSS)',
      ours: megabytes(fleet.gateway.pid, 'Rss'),
      unit: 'MB',
      atMost: 400,
    },
    { case: "5,000 open streams: the gateway's Redis connections", ours: connections, unit: '', atMost: 20 },
    {
      case: "5,000 open streams: a new search's first hit, p99",
      ours: percentile(times, 0.99),
      unit: 'ms',
      atMost: 100,
    },
  ];
  for (const turnId of turns) await fleet.cancel(turnId);
}

async function besideBulk(fleet: TestFleet, query: Query): Promise<Row[]> {
  const other = await fleet.as('other', { role: 'viewer' });
  const bulk = { running: true };
  const finished = search(fleet, { hosts: ['large'], ...EVERYTHING })().finally(() => (bulk.running = false));
  const times: number[] = [];
  while (bulk.running) times.push((await search(other, query)()).ms);
  await finished;
  return [
    { case: "A small search beside another user's 1,000,000 hits, p99", ours: percentile(times, 0.99), unit: 'ms' },
  ];
}

export const load: Suite = (data) => {
  const [tree, logs] = [data.tree(50_000), data.scratch('followed')];
  const query = { hosts: ['small'], paths: [tree], names: [RARE_NAME] };
  return withFleet(
    { hosts: { small: { roots: [tree, logs] }, large: { roots: [data.million] } } },
    async function* (fleet) {
      yield* manyStreams(fleet, logs, query);
      yield besideBulk(fleet, query);
    },
  );
};

export const soak: Suite = (data) =>
  withFleet(oneHost(data.tree(50_000)), async function* (fleet) {
    const run = search(fleet, { names: [RARE_NAME] });
    const memoryAfter = async (searches: number): Promise<Record<string, number>> => {
      for (let done = 0; done < searches; done += 8) await Promise.all(Array.from({ length: 8 }, run));
      const redis = Number(/used_memory:(\d+)/.exec(await askRedis(fleet, 'INFO', 'memory'))?.[1]) / 2 ** 20;
      return {
        gateway: megabytes(fleet.gateway.pid, 'Rss'),
        agent: megabytes(fleet.agent('host').pid, 'Pss'),
        Redis: redis,
      };
    };
    const [half, whole] = [await memoryAfter(SOAK_SEARCHES / 2), await memoryAfter(SOAK_SEARCHES / 2)];
    yield Object.keys(whole).map((part) => ({
      case: `Memory after 20,000 searches: ${part}`,
      ours: whole[part]!,
      unit: 'MB',
      peer: { name: 'itself after 10,000', value: half[part]! },
      leastRatio: 0.9,
    }));
  });
