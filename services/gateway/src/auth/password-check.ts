import { script } from '@fleetfind/bus/gateway';
import { DAY_MS } from '@fleetfind/contracts';
import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Redis } from 'ioredis';
import { AuditTrail } from '../audit/audit-trail';
import { Passwords } from './passwords';
import { PeopleStore } from './people-store';
import { hashSecret, nameKey, type Person } from './person';
import { tooManyRequests } from './too-many-requests';

const WINDOW_MS = 15 * 60_000;
export const FAILURE_LIMITS = { nameAtAddress: 10, address: 50, name: 100 } as const;
const FAMILIAR_MS = 30 * DAY_MS;
/** The actor of a refusal that names no user. What was typed as a name is often a password, so it is not kept. */
export const NOBODY = '(unknown)';

/** Counts an attempt against every key, or gives the time to wait. Counting first also bounds parallel guesses. */
const reserve = script<number>(
  'ffReserveAttempt',
  `for index, key in ipairs(KEYS) do
    if tonumber(redis.call('GET', key) or 0) >= tonumber(ARGV[index + 1]) then
      return math.max(1, redis.call('PTTL', key))
    end
  end
  for _, key in ipairs(KEYS) do
    if redis.call('INCR', key) == 1 then redis.call('PEXPIRE', key, ARGV[1]) end
  end
  return 0`,
);

const refund = script<unknown>(
  'ffRefundAttempt',
  `for _, key in ipairs(KEYS) do
    if redis.call('DECR', key) <= 0 then redis.call('DEL', key) end
  end`,
);

/**
 * Checks a password within the limits on failures. At an address where a user has signed in before, only that
 * user's own failures there count, so strangers elsewhere cannot lock them out.
 */
@Injectable()
export class PasswordCheck {
  constructor(
    private readonly redis: Redis,
    private readonly people: PeopleStore,
    private readonly passwords: Passwords,
    private readonly audit: AuditTrail,
  ) {}

  /** Gives the person if the password is theirs. */
  async check(name: string, password: string, reply: FastifyReply): Promise<Person | undefined> {
    const address = reply.request.ip;
    const nameHash = hashSecret(nameKey(name));
    const familiarKey = `ff:auth:familiar:${nameHash}:${address}`;
    const limits = new Map<string, number>([[`ff:auth:failures:${nameHash}:${address}`, FAILURE_LIMITS.nameAtAddress]]);
    if (!(await this.redis.exists(familiarKey))) {
      limits.set(`ff:auth:failures:${address}`, FAILURE_LIMITS.address);
      limits.set(`ff:auth:failures:${nameHash}`, FAILURE_LIMITS.name);
    }
    const waitMs = await reserve(this.redis, [...limits.keys()], [WINDOW_MS, ...limits.values()]);
    if (waitMs) throw tooManyRequests(reply, waitMs, 'There were too many wrong passwords.');

    let wrong = false;
    try {
      const person = await this.people.find(name);
      wrong = !(await this.passwords.verify(password, person?.passwordHash));
      if (wrong) await this.audit.record(person?.name ?? NOBODY, 'refused.sign-in', { method: 'password', address });
      else await this.redis.set(familiarKey, 1, 'PX', FAMILIAR_MS);
      return wrong ? undefined : person;
    } finally {
      if (!wrong) await refund(this.redis, [...limits.keys()]);
    }
  }

  /** Records a refusal that cost its sender nothing, up to the limit for one address. */
  async recordRefusal(actor: string, details: { method: string; address: string; reason?: string }): Promise<void> {
    const waitMs = await reserve(
      this.redis,
      [`ff:auth:refusals:${details.address}`],
      [WINDOW_MS, FAILURE_LIMITS.address],
    );
    if (!waitMs) await this.audit.record(actor, 'refused.sign-in', details);
  }
}
