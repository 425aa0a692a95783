import { DAY_MS } from '@fleetfind/contracts';
import { startRedisServer, type RedisServer } from '@fleetfind/redis-server';
import { makeTree, removeTrees } from '@fleetfind/testkit';
import { Redis } from 'ioredis';
import { turnIdFor } from '../turns/turn-id';
import { CategoryStore, type Retention } from './category-store';
import type { TrailEntry } from './entry-block';
import { trailKeys } from './trail-scripts';

const KEYS = trailKeys('search');
const [RECENT, TALLY] = KEYS;
const AMPLE: Retention = { lifeMs: 100 * DAY_MS, entries: 1e6, bytes: 1e9 };

let server: RedisServer;
let redis: Redis;
const connections: Redis[] = [];

function connect(): Redis {
  connections.push(new Redis(server.url));
  return connections.at(-1)!;
}

beforeAll(async () => {
  server = await startRedisServer({ dir: makeTree() });
  redis = connect();
});
beforeEach(() => redis.flushall());
afterAll(async () => {
  for (const connection of connections) connection.disconnect();
  await server.stop();
  removeTrees();
});

const storeOn = (connection: Redis, retention: Partial<Retention> = {}) =>
  new CategoryStore(connection, 'search', { ...AMPLE, ...retention });

/** Oldest first. */
async function entriesOf(store: CategoryStore, since = 0, before = { ms: Number.MAX_SAFE_INTEGER, sequence: 0 }) {
  const entries: TrailEntry[] = [];
  for await (const batch of store.read(since, before)) entries.push(...batch);
  return entries.reverse();
}

/** Entries that nothing has folded yet, the last of them from now. */
async function plant(count: number, gapMs = 1 / 3, detailsOf = (n: number): object => ({ n, text: '日\n志' })) {
  const start = Date.now() - Math.ceil(count * gapMs);
  const entries = Array.from({ length: count }, (_, n) => ({
    ms: start + Math.floor(n * gapMs),
    sequence: gapMs < 1 ? n : 0,
    actor: n % 7 ? 'ada' : 'line\nbreak "李"',
    action: 'search',
    details: JSON.stringify(detailsOf(n)),
  }));
  const commands = entries.flatMap(({ ms, sequence, actor, action, details }) => [
    ['xadd', RECENT, `${ms}-${sequence}`, 'actor', actor, 'action', action, 'details', details],
    ['hincrby', TALLY, 'bytes', Buffer.byteLength(details)],
  ]);
  await redis.pipeline([...commands, ['pexpire', RECENT, DAY_MS], ['pexpire', TALLY, DAY_MS]]).exec();
  return entries;
}

const bytesOf = (entries: TrailEntry[]) => entries.reduce((sum, { details }) => sum + Buffer.byteLength(details), 0);

it('reads the same entries before and after folding, between any bounds', async () => {
  const [store, planted] = [storeOn(redis), await plant(1_700)];
  expect(await entriesOf(store)).toEqual(planted);
  await store.fold();
  expect(await redis.xlen(RECENT)).toBe(200);
  expect(await entriesOf(store)).toEqual(planted);
  for (const end of [0, 1, 499, 500, 501, 1_499, 1_500, 1_501]) {
    expect(await entriesOf(store, 0, planted[end])).toEqual(planted.slice(0, end));
    const since = planted[end]!.ms;
    expect(await entriesOf(store, since)).toEqual(planted.filter(({ ms }) => ms >= since));
  }
});

it('gives a reader every entry once when they are folded under it', async () => {
  const [store, planted] = [storeOn(redis), await plant(1_700)];
  const read: TrailEntry[] = [];
  for await (const batch of store.read(0, { ms: Number.MAX_SAFE_INTEGER, sequence: 0 })) {
    read.push(...batch);
    await store.fold();
  }
  expect(read.reverse()).toEqual(planted);
});

it.each(['entries', 'bytes', 'lifeMs'] as const)('trims exactly to its %s, within a block', async (limit) => {
  const planted = await plant(1_700, DAY_MS / 100);
  const kept = planted.slice(777);
  const lifeMs = Date.now() - kept[0]!.ms + DAY_MS / 200;
  const store = storeOn(redis, { [limit]: { entries: kept.length, bytes: bytesOf(kept), lifeMs }[limit] });
  await store.fold();
  await store.trim();
  expect(await entriesOf(storeOn(redis))).toEqual(kept);
  expect(await store.droppedMs()).toBe(planted[776]!.ms);
  for (const key of KEYS) expect(await redis.pttl(key)).toBeGreaterThan(0);
});

it('loses and repeats nothing when gateways write, fold and trim at once, and some die doing so', async () => {
  const planted = await plant(6_000);
  const work = async (gateway: number) => {
    const connection = connect();
    const store = storeOn(connection, { entries: 2_345 });
    for (let n = 0; n < 100; n++) await store.append({ actor: `${gateway}`, action: 'search', details: `${n}` });
    const tidied = store.fold().then(() => store.trim());
    if (gateway < 3) return tidied;
    for (let step = 3; step < gateway; step++) await connection.ping();
    connection.disconnect();
    await tidied.catch(() => undefined);
  };
  await Promise.all(Array.from({ length: 10 }, (_, gateway) => work(gateway)));
  await storeOn(redis, { entries: 2_345 }).trim();
  const entries = await entriesOf(storeOn(redis));
  expect(entries.slice(0, 1_345)).toEqual(planted.slice(-1_345));
  expect(new Set(entries.slice(1_345).map(({ actor, details }) => `${actor} ${details}`)).size).toBe(1_000);
  expect([entries.length, Number(await redis.hget(TALLY, 'bytes'))]).toEqual([2_345, bytesOf(entries)]);
});

it('folds a full Redis into an eighth of the room', async () => {
  const credentialId = crypto.randomUUID();
  await plant(5_000, 7, (n) => ({
    query: { paths: ['/var/log'], names: [`*.${n % 10}.log`] },
    hosts: 16,
    planner: 'user',
    turnId: turnIdFor('ada'),
    credentialId,
  }));
  const used = async () => {
    const sizes = await Promise.all(KEYS.map((key) => redis.memory('USAGE', key, 'SAMPLES', 0)));
    return sizes.reduce((sum: number, size) => sum + (size ?? 0), 0);
  };
  const before = await used();
  await redis.config('SET', 'maxmemory', 1);
  await storeOn(redis)
    .fold()
    .finally(() => redis.config('SET', 'maxmemory', 0));
  expect(await used()).toBeLessThan(before / 8);
});
