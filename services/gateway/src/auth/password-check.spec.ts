import { startRedisServer, type RedisServer } from '@fleetfind/redis-server';
import { makeTree, removeTrees } from '@fleetfind/testkit';
import type { FastifyReply } from 'fastify';
import { Redis } from 'ioredis';
import type { GatewaySettings } from '../app/gateway-settings';
import { AuditTrail } from '../audit/audit-trail';
import { FAILURE_LIMITS, PasswordCheck } from './password-check';
import { Passwords } from './passwords';
import { PeopleStore } from './people-store';
import { newPerson } from './person';
import { pino } from 'pino';

/** Hundreds of real hashes would take a minute. */
class PlainPasswords extends Passwords {
  override async verify(password: string, stored?: string) {
    return password === stored;
  }
}

let server: RedisServer;
let redis: Redis;
let passwordCheck: PasswordCheck;

beforeAll(async () => {
  server = await startRedisServer({ dir: makeTree() });
  redis = new Redis(server.url);
});

beforeEach(async () => {
  await redis.flushall();
  const people = new PeopleStore(redis);
  await people.change('admin', () => ({ ...newPerson('admin'), passwordHash: 'right' }));
  const audit = new AuditTrail(redis, pino({ level: 'silent' }), { env: {} } as GatewaySettings);
  passwordCheck = new PasswordCheck(redis, people, new PlainPasswords(), audit);
});

afterAll(async () => {
  redis.disconnect();
  await server.stop();
  removeTrees();
});

function attempt(ip: string, password: string, name = 'admin') {
  const reply = { request: { ip }, header: () => reply } as unknown as FastifyReply;
  return passwordCheck.check(name, password, reply).then(
    (person) => (person ? 'admitted' : 'wrong'),
    (error: { code: string }) => error.code,
  );
}

const times = (count: number, each: (index: number) => Promise<string>) =>
  Promise.all(Array.from({ length: count }, (_, index) => each(index)));

it('bounds guesses that come at once, and blocks only their address', async () => {
  const results = await times(40, (index) => attempt('stranger', 'guess', index % 2 ? 'ADMIN ' : 'admin'));
  expect(results.filter((result) => result === 'wrong')).toHaveLength(FAILURE_LIMITS.nameAtAddress);
  expect(await attempt('stranger', 'right')).toBe('rate-limited');
  expect(await attempt('office', 'right')).toBe('admitted');
});

it('bounds one address that tries many names', async () => {
  const results = await times(80, (index) => attempt('stranger', 'guess', `user-${index}`));
  expect(results.filter((result) => result === 'wrong')).toHaveLength(FAILURE_LIMITS.address);
});

it('bounds guesses from many addresses, yet admits the user where they signed in before', async () => {
  await attempt('office', 'right');
  const results = await times(150, (index) => attempt(`stranger-${index}`, 'guess'));
  expect(results.filter((result) => result === 'wrong')).toHaveLength(FAILURE_LIMITS.name);
  expect(await attempt('office', 'right')).toBe('admitted');
});

it('lets every block expire, and counts no success', async () => {
  for (let round = 0; round < 30; round++) expect(await attempt('office', 'right')).toBe('admitted');
  await times(20, () => attempt('stranger', 'guess'));
  const lives = await Promise.all((await redis.keys('ff:auth:failures:*')).map((key) => redis.ttl(key)));
  expect(lives.map((seconds) => seconds > 0 && seconds <= 900)).toEqual([true, true, true]);
});

it('salts real hashes, and takes full-width letters for their plain forms', async () => {
  const passwords = new Passwords();
  const [first, second] = await Promise.all([passwords.hash('correct 马 horse'), passwords.hash('correct 马 horse')]);
  expect(first).toMatch(/^scrypt\$32768\$8\$3\$/);
  expect(first).not.toBe(second);
  expect(await passwords.verify('ｃｏｒｒｅｃｔ 马 horse', first)).toBe(true);
  expect(await passwords.verify('Correct 马 horse', first)).toBe(false);
  expect(await passwords.verify('', undefined)).toBe(false);
});
