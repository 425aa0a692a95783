import { messageOf } from '@fleetfind/contracts';
import type { Redis } from 'ioredis';
import { randomUUID } from 'node:crypto';
import { connect, createConnection, type RedisAddress } from '../connection';

/** The version of everything that gateways store in Redis. */
export const STORE_FORMAT = 1;
export const FORMAT_KEY = 'ff:format';

export function infoField(info: string, field: string): string | undefined {
  return new RegExp(`^${field}:(.*?)\\r?$`, 'm').exec(info)?.[1];
}

async function aclProblem(redis: Redis): Promise<string | undefined> {
  const probe = `ff-probe-${randomUUID()}`;
  try {
    await redis.acl('SETUSER', probe, 'off');
    await redis.acl('DELUSER', probe);
    return undefined;
  } catch (error) {
    return `Redis does not let this user manage ACLs (${messageOf(error)}). Each host needs a Redis user of its own: allow the ACL command, or use a Redis that does.`;
  }
}

/** Why this Redis will not do, with the remedies. Changes no data. */
export async function redisProblems(redis: Redis): Promise<string[]> {
  const info = await redis.info();
  const version = infoField(info, 'redis_version') ?? '0';
  const [major = 0, minor = 0] = version.split('.').map(Number);
  if (major < 6 || (major === 6 && minor < 2))
    return [`Redis ${version} is too old. Install Redis 6.2 or later, or Valkey.`];
  const policy = infoField(info, 'maxmemory_policy');
  const format = Number((await redis.get(FORMAT_KEY)) ?? STORE_FORMAT);
  return [
    policy !== 'noeviction' &&
      `Redis evicts keys (maxmemory-policy ${policy}), which would lose accounts and jobs. Set maxmemory-policy noeviction.`,
    infoField(info, 'cluster_enabled') === '1' && 'Redis Cluster is not supported. Use a single Redis.',
    Boolean(redis.options.db) &&
      'Redis users cannot be confined to a database. Use database 0 of a Redis that only fleetfind uses.',
    format !== STORE_FORMAT &&
      `Redis holds data of format ${format}, and this fleetfind reads format ${STORE_FORMAT}. Nothing was changed. Upgrade fleetfind.`,
    await aclProblem(redis),
  ].filter((problem) => typeof problem === 'string');
}

export async function checkRedis(address: RedisAddress): Promise<string[]> {
  const redis = createConnection(address, { retryStrategy: () => null, maxRetriesPerRequest: 0 });
  try {
    await connect(redis);
    return await redisProblems(redis);
  } catch (error) {
    return [messageOf(error)];
  } finally {
    redis.disconnect();
  }
}
