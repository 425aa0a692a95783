import { metaKey } from '@fleetfind/bus/gateway';
import { startRedisServer, type RedisServer } from '@fleetfind/redis-server';
import { makeTree, removeTrees } from '@fleetfind/testkit';
import { Redis } from 'ioredis';
import type { GatewaySettings } from '../app/gateway-settings';
import type { Principal } from '../auth/principal';
import { ConversationStore } from './conversation-store';

let server: RedisServer;
let redis: Redis;
let store: ConversationStore;
let clock = Date.now();
const principal: Principal = { role: 'searcher', name: 'lin', userId: 'u', credentialId: 'c' };
const idOf = (sessionId: string) => ({ userId: 'u', sessionId });

beforeAll(async () => {
  server = await startRedisServer({ dir: makeTree() });
  redis = new Redis(server.url);
  store = new ConversationStore(redis, { env: {} } as GatewaySettings);
});
beforeEach(() => redis.flushdb());
afterAll(async () => {
  redis.disconnect();
  await server.stop();
  removeTrees();
});

function add(sessionId: string, turnId: string, named = true) {
  const request = { query: { names: ['*.log'] }, sessionId: named ? sessionId : undefined };
  const record = { turnId, sessionId, principal, request, timeZone: 'UTC', startedAt: clock++ };
  return store.addTurn(idOf(sessionId), { ...record, language: 'en' });
}
const numbers = (count: number) => Array.from({ length: count }, (_, index) => String(index));

it('keeps the last 200 turns once each, and still knows the logs of those before', async () => {
  await Promise.all(numbers(205).map((turnId) => redis.hset(metaKey(turnId), 'owner', 'u')));
  await Promise.all([...numbers(205), '204'].map((turnId) => add('long', turnId)));
  expect((await store.turns(idOf('long'))).map(({ turnId }) => turnId)).toEqual(numbers(205).slice(5));
  expect(await store.turnsWithLogs(idOf('long'))).toHaveLength(205);
});

it('forgets the logs that have expired, and none that exists however old it is', async () => {
  await redis.hset(metaKey('old'), 'owner', 'u');
  await add('long', 'old');
  clock += 7 * 86_400_000;
  await Promise.all(numbers(1_000).map((turnId) => add('long', turnId)));
  const turnIds = await store.turnsWithLogs(idOf('long'));
  expect(turnIds).toContain('old');
  expect(turnIds.length).toBeLessThan(5);
});

it('deletes a conversation while Redis is full', async () => {
  await add('large', 'a');
  await redis.config('SET', 'maxmemory', 1);
  await store.remove(idOf('large')).finally(() => redis.config('SET', 'maxmemory', 0));
  expect(await redis.dbsize()).toBe(0);
});

it('keeps 1,000 unnamed conversations, which never push out one that was named later', async () => {
  await add('mine', 'a', false);
  await add('mine', 'b');
  await Promise.all(numbers(1_002).map((sessionId) => add(sessionId, sessionId, false)));
  expect(await store.everySessionId('u')).toHaveLength(1_001);
  expect(await store.turns(idOf('1'))).toEqual([]);
  expect(await store.list('u', principal)).toMatchObject([{ sessionId: 'mine', title: 'files, named *.log' }]);
});

it('is not brought back by a turn that ends after its deletion', async () => {
  await add('gone', 'a');
  await store.remove(idOf('gone'));
  await store.endTurn(idOf('gone'), 'a', { outcome: 'complete' }, []);
  expect(await redis.dbsize()).toBe(0);
});
