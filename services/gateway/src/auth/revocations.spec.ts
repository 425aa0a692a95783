import { PubSub } from '@fleetfind/bus/gateway';
import { startRedisServer, type RedisServer } from '@fleetfind/redis-server';
import { makeTree, removeTrees, until } from '@fleetfind/testkit';
import { Redis } from 'ioredis';
import { pino } from 'pino';
import { PeopleStore } from './people-store';
import { newCredential, newPerson, newSecret, principalOf } from './person';
import { Revocations } from './revocations';

let server: RedisServer;
let redis: Redis;
let subscriber: Redis;
let pubSub: PubSub;
let people: PeopleStore;
let revocations: Revocations;
let sweep: () => void;

beforeAll(async () => {
  server = await startRedisServer({ dir: makeTree() });
  redis = new Redis(server.url);
  subscriber = new Redis(server.url, { autoResubscribe: false });
  pubSub = new PubSub(subscriber);
  people = new PeopleStore(redis);
  revocations = new Revocations(people, pubSub, pino({ level: 'silent' }));
  // The sweep would make up for any path that failed, so it runs only when a test calls it.
  const setIntervalSpy = jest.spyOn(globalThis, 'setInterval');
  await revocations.onModuleInit();
  sweep = setIntervalSpy.mock.lastCall![0];
  clearInterval(setIntervalSpy.mock.results.at(-1)!.value);
  setIntervalSpy.mockRestore();
});

afterAll(async () => {
  revocations.onModuleDestroy();
  pubSub.close();
  redis.disconnect();
  await server.stop();
  removeTrees();
});

async function issue(name: string, lifeMs?: number) {
  const token = newCredential('token', newSecret(), { role: 'viewer' }, lifeMs);
  const person = await people.change(name, (found = newPerson(name)) => ({
    ...found,
    credentials: [...found.credentials, token],
  }));
  return principalOf(person, token);
}

const remove = (name: string) => people.change(name, () => undefined);

/** Returns once the check that follows each new watch has been made. */
async function settled() {
  const ghost = { name: 'ghost', userId: '', credentialId: '', role: 'viewer' } as const;
  await new Promise<void>((resolve) => revocations.watch(ghost, resolve));
}

it('fires for the revoked credential alone, once, and not after unwatching', async () => {
  const [revoked, kept] = [await issue('Ada'), await issue('ada')];
  const fired: string[] = [];
  revocations.watch(revoked, () => {
    throw new Error('One broken callback must not stop the rest.');
  });
  revocations.watch(revoked, () => fired.push('unwatched'))();
  revocations.watch(revoked, () => fired.push('revoked'));
  revocations.watch(kept, () => fired.push('kept'));
  await settled();
  await people.change('ada', (person) => ({ ...person!, credentials: person!.credentials.slice(1) }));
  await until(() => fired.length);
  sweep();
  await settled();
  expect(fired).toEqual(['revoked']);
});

it('fires for a credential that was revoked just before the watch', async () => {
  const principal = await issue('early');
  await remove('early');
  const onRevoked = jest.fn();
  revocations.watch(principal, onRevoked);
  await settled();
  expect(onRevoked).toHaveBeenCalledTimes(1);
});

it('fires after a reconnect, for a notice that was missed', async () => {
  const onRevoked = jest.fn();
  revocations.watch(await issue('missed'), onRevoked);
  await settled();
  subscriber.disconnect();
  await until(() => subscriber.status === 'end');
  await remove('missed');
  await settled();
  expect(onRevoked).not.toHaveBeenCalled();
  await subscriber.connect();
  await until(() => onRevoked.mock.calls.length);
});

it('fires at the next sweep for a credential that expired', async () => {
  const onRevoked = jest.fn();
  revocations.watch(await issue('expiring', 3_600_000), onRevoked);
  await settled();
  expect(onRevoked).not.toHaveBeenCalled();
  const clock = jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 3_600_001);
  sweep();
  await settled();
  clock.mockRestore();
  expect(onRevoked).toHaveBeenCalledTimes(1);
});

it('checks 5,000 watchers with one read', async () => {
  const principal = await issue('busy');
  const onRevoked = jest.fn();
  const reads = jest.spyOn(people, 'findMany');
  for (let count = 0; count < 5_000; count++) revocations.watch(principal, onRevoked);
  await settled();
  expect(reads).toHaveBeenCalledTimes(1);
  await remove('busy');
  await until(() => onRevoked.mock.calls.length);
  expect(onRevoked).toHaveBeenCalledTimes(5_000);
});
