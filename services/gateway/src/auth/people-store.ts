import { randomUUID } from 'node:crypto';
import { script } from '@fleetfind/bus/gateway';
import { FleetfindError } from '@fleetfind/contracts';
import { Injectable } from '@nestjs/common';
import { Redis } from 'ioredis';
import {
  canAdminister,
  hashSecret,
  liveCredentials,
  nameKey,
  principalOf,
  type Credential,
  type CredentialKind,
  type Person,
} from './person';
import type { Principal } from './principal';

const PEOPLE = 'ff:auth:people';
const REVISION = 'ff:auth:revision';
const REVOKED_PRESETS = 'ff:auth:revoked-presets';
/** Carries the name key of a person who lost a credential. */
export const REVOCATION_CHANNEL = 'ff:auth:revocations';
const MAX_PEOPLE = 10_000;
const MAX_ATTEMPTS = 100;

/** The index from a secret to its principal, which is all that a request reads. */
export const secretKey = ({ kind, hash }: Pick<Credential, 'kind' | 'hash'>): string => `ff:auth:${kind}:${hash}`;

/**
 * Runs the commands unless another change came first. A resent call finds its own revision and does nothing.
 * Its first write is one that a full Redis still allows, so revoking never fails for want of memory.
 */
const commit = script<0 | 1>(
  'ffCommitPerson',
  `local revision = redis.call('GET', KEYS[1]) or ''
if revision == ARGV[2] then return 1 end
if revision ~= ARGV[1] then return 0 end
redis.call('DEL', KEYS[1])
redis.call('SET', KEYS[1], ARGV[2])
for _, command in ipairs(cjson.decode(ARGV[3])) do redis.call(unpack(command)) end
return 1`,
);

/** Gives the person as they should be, or undefined to remove them. It may be called more than once. */
type Edit<After> = (person: Person | undefined) => After | Promise<After>;

@Injectable()
export class PeopleStore {
  private lastChange: Promise<unknown> = Promise.resolve();

  constructor(private readonly redis: Redis) {}

  async find(name: string): Promise<Person | undefined> {
    return (await this.findMany([name]))[0];
  }

  async findMany(names: string[]): Promise<(Person | undefined)[]> {
    const documents = await this.redis.hmget(PEOPLE, ...names.map(nameKey));
    return documents.map((document) => (document === null ? undefined : (JSON.parse(document) as Person)));
  }

  async findPrincipal(kind: CredentialKind, secret: string): Promise<Principal | undefined> {
    const principal = await this.redis.get(secretKey({ kind, hash: hashSecret(secret) }));
    return principal === null ? undefined : (JSON.parse(principal) as Principal);
  }

  async list(): Promise<Person[]> {
    const people = (await this.redis.hvals(PEOPLE)).map((document) => JSON.parse(document) as Person);
    return people.sort((a, b) => a.name.localeCompare(b.name));
  }

  count(): Promise<number> {
    return this.redis.hlen(PEOPLE);
  }

  async wasPresetRevoked(hash: string): Promise<boolean> {
    return (await this.redis.sismember(REVOKED_PRESETS, hash)) === 1;
  }

  /** Atomic across gateways, so two admins cannot remove each other, nor a sign-in outlive a revocation. */
  change<After extends Person | undefined>(name: string, edit: Edit<After>): Promise<After> {
    // Taking turns within this gateway leaves only other gateways to conflict with.
    const change = this.lastChange.then(() => this.changeAlone(nameKey(name), edit));
    this.lastChange = change.catch(() => undefined);
    return change;
  }

  private async changeAlone<After extends Person | undefined>(key: string, edit: Edit<After>): Promise<After> {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const [revision, before] = await Promise.all([this.redis.get(REVISION), this.find(key)]);
      const after = await edit(structuredClone(before));
      if (after) after.credentials = liveCredentials(after);
      await this.check(key, before, after);
      const commands = JSON.stringify(commandsFor(key, before, after));
      if (await commit(this.redis, [REVISION], [revision ?? '', randomUUID(), commands])) return after;
    }
    throw new FleetfindError(503, 'busy', 'Too many accounts are being changed at once. Try again.');
  }

  private async check(key: string, before: Person | undefined, after: Person | undefined): Promise<void> {
    if (!before && (await this.count()) >= MAX_PEOPLE) {
      throw new FleetfindError(409, 'too-many-users', `There are ${MAX_PEOPLE} users already. Remove some first.`);
    }
    if (!canAdminister(before) || canAdminister(after)) return;
    if ((await this.list()).some((other) => nameKey(other.name) !== key && canAdminister(other))) return;
    throw new FleetfindError(
      409,
      'last-admin',
      'That would leave no admin. First give another admin without limits a password or a token that does not expire.',
    );
  }
}

function commandsFor(key: string, before: Person | undefined, after: Person | undefined): string[][] {
  const onlyIn = (one?: Person, other?: Person): Credential[] => {
    const ids = new Set(other?.credentials.map(({ id }) => id));
    return one?.credentials.filter(({ id }) => !ids.has(id)) ?? [];
  };
  const [removed, added] = [onlyIn(before, after), onlyIn(after, before)];
  const commands = removed.map((credential) => ['DEL', secretKey(credential)]);
  const revokedPreset = added.some(({ preset }) => preset) ? undefined : removed.find(({ preset }) => preset);
  if (revokedPreset) commands.push(['SADD', REVOKED_PRESETS, revokedPreset.hash]);
  if (after) {
    commands.push(['HSET', PEOPLE, key, JSON.stringify(after)]);
    for (const credential of added) {
      const life = credential.expiresAt ? ['PX', String(credential.expiresAt - credential.createdAt)] : [];
      commands.push(['SET', secretKey(credential), JSON.stringify(principalOf(after, credential)), ...life]);
    }
  } else {
    commands.push(['HDEL', PEOPLE, key]);
  }
  if (removed.length) commands.push(['PUBLISH', REVOCATION_CHANNEL, key]);
  return commands;
}
