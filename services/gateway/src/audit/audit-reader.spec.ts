import { DAY_MS, type AuditEntry, type AuditFilter } from '@fleetfind/contracts';
import { startRedisServer, type RedisServer } from '@fleetfind/redis-server';
import { makeTree, removeTrees, until } from '@fleetfind/testkit';
import { Redis } from 'ioredis';
import { pino } from 'pino';
import type { GatewaySettings } from '../app/gateway-settings';
import { AuditReader } from './audit-reader';
import { AuditTrail } from './audit-trail';
import { trailKeys } from './trail-scripts';

let server: RedisServer;
let redis: Redis;

beforeAll(async () => {
  server = await startRedisServer({ dir: makeTree() });
  redis = new Redis(server.url);
});
beforeEach(() => redis.flushall());
afterAll(async () => {
  redis.disconnect();
  await server.stop();
  removeTrees();
});

function open(env: GatewaySettings['env'] = {}) {
  const trail = new AuditTrail(redis, pino({ level: 'silent' }), { env } as GatewaySettings);
  const reader = new AuditReader(trail);
  const all = async (filter: AuditFilter = {}, limit = 1_000) => {
    const entries: AuditEntry[] = [];
    let cursor: string | undefined;
    do {
      const page = await reader.page({ ...filter, limit, cursor });
      entries.push(...page.entries);
      cursor = page.next;
    } while (cursor);
    return entries;
  };
  return { trail, reader, all };
}

const addAt = (ms: number, actor: string) =>
  redis.xadd(trailKeys('search')[0], `${ms}-0`, 'actor', actor, 'action', 'search', 'details', '{}');

it('pages through entries of several categories that share milliseconds, each once, newest first', async () => {
  const { trail, all } = open();
  const actions = ['search', 'file.preview', 'token.create'];
  await Promise.all(Array.from({ length: 1_800 }, (_, n) => trail.record('ada', actions[n % 3]!, { n })));
  const whole = await all();
  expect(new Set(whole.map(({ details }) => details.n)).size).toBe(1_800);
  expect(whole.map(({ time }) => time)).toEqual(
    whole
      .map(({ time }) => time)
      .sort()
      .reverse(),
  );
  expect(await all({}, 97)).toEqual(whole);
});

it('filters by category, actor, action and text', async () => {
  const { trail, all } = open();
  await trail.record('Ada', 'token.create', { label: 'say "你好" C:\\logs' });
  await trail.record('Adam', 'tokens.other');
  await trail.record('bo', 'file.download', { path: '/var/log/Secure' });
  const actors = async (filter: AuditFilter) => (await all(filter)).map(({ actor }) => actor);
  expect(await actors({ category: 'file' })).toEqual(['bo']);
  expect(await actors({ actor: 'ada' })).toEqual(['Ada']);
  expect(await actors({ action: 'token' })).toEqual(['Ada']);
  expect(await actors({ text: '"你好" c:\\' })).toEqual(['Ada']);
  expect(await actors({ text: 'log/secure' })).toEqual(['bo']);
});

it('takes since as inclusive and until as exclusive', async () => {
  const start = Date.now() - 10_000;
  for (const offset of [0, 1, 2, 3]) await addAt(start + offset, `at-${offset}`);
  const [since, until] = [1, 3].map((offset) => new Date(start + offset).toISOString());
  expect((await open().all({ since, until })).map(({ actor }) => actor)).toEqual(['at-2', 'at-1']);
  expect(await open().all({ until: '9999d' })).toEqual([]);
});

it('drops entries by age', async () => {
  const { trail, all } = open({ FLEETFIND_AUDIT_DAYS: '2' });
  await addAt(Date.now() - 3 * DAY_MS, 'old');
  await addAt(Date.now() - DAY_MS, 'recent');
  trail.onModuleInit();
  await until(() => redis.hexists(trailKeys('search')[1], 'dropped')).finally(() => trail.onModuleDestroy());
  expect((await all()).map(({ actor }) => actor)).toEqual(['recent']);
  expect((await open().all()).map(({ actor }) => actor)).toEqual(['recent']);
});

it('caps each category apart, so refusals cannot push out administration', async () => {
  const { trail, reader, all } = open({ FLEETFIND_AUDIT_ENTRIES: '5' });
  await trail.record('ada', 'user.remove');
  for (let count = 0; count < 50; count++) await trail.record('stranger', 'refused.sign-in');
  const refusals = await all({ category: 'refusal' });
  expect(refusals).toHaveLength(5);
  expect(await reader.keptSince('refusal')).toBeGreaterThan(Date.now() - DAY_MS);
  expect(await all({ category: 'administration' })).toHaveLength(1);
});

it('caps the bytes of a category, keeping the newest entries', async () => {
  const { trail, all } = open({ FLEETFIND_AUDIT_MB: '1' });
  for (let n = 0; n < 400; n++) await trail.record('ada', 'hit.copied', { n, file: '长'.repeat(4_000) });
  const kept = (await all()).map(({ details }) => details.n);
  expect(kept).toEqual(Array.from({ length: 87 }, (_, back) => 399 - back));
});

it('folds and trims as it writes, with no reader', async () => {
  const { trail } = open({ FLEETFIND_AUDIT_ENTRIES: '300' });
  const [recent, tally] = trailKeys('search');
  for (let n = 0; n < 500; n++) await trail.record('ada', 'search', { n });
  await until(async () => (await redis.hget(tally, 'folded')) === '300');
  expect(await redis.xlen(recent)).toBe(0);
});

it('records once what is reported twice', async () => {
  const { trail, all } = open();
  await redis.hset('ff:t:turn', 'owner', 'ada');
  await trail.record('ada', 'search', {}, { turnId: 'turn', subject: 'search' });
  await trail.record('ada', 'search', {}, { turnId: 'turn', subject: 'search' });
  expect(await all()).toHaveLength(1);
});

it('shortens a huge entry without losing any field', async () => {
  const { trail, all } = open();
  const hosts = Array.from({ length: 5_000 }, (_, n) => `web-${n}`);
  await trail.record('ada', 'search', { query: { hosts, content: { pattern: 'password' } } });
  expect((await all())[0]!.details).toEqual({
    query: { hosts: [...hosts.slice(0, 50), '… 4950 more'], content: { pattern: 'password' } },
    shortened: true,
  });
});
