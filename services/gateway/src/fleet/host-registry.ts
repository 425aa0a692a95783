import { script } from '@fleetfind/bus/gateway';
import type { Labels } from '@fleetfind/contracts';
import { Injectable } from '@nestjs/common';
import { Redis } from 'ioredis';
import { randomUUID } from 'node:crypto';

export interface HostRecord {
  id: string;
  name: string;
  labels: Labels;
  passwordSha256: string;
  enrolledAt: string;
  /** Set by an admin; otherwise the agent's own setting holds. */
  concurrency?: number;
  /** Why it lost its Redis user. */
  disabled?: string;
}

/** Hash, by name in lower case, since selectors ignore case. */
const HOSTS = 'ff:fleet:hosts';
/** Changes with every write, which tells each gateway that its copy is old. */
const REVISION = 'ff:fleet:revision';

/** Replaces a record if it is still as the caller saw it. An empty string stands for none. */
const swap = script<number>(
  'ffSwapHost',
  `if (redis.call('HGET', KEYS[1], ARGV[1]) or '') ~= ARGV[2] then return 0 end
  -- A full Redis lets a script go on once it has written, and a host that filled it must be disabled.
  redis.call('DEL', KEYS[2])
  redis.call('SET', KEYS[2], ARGV[4])
  if ARGV[3] == '' then redis.call('HDEL', KEYS[1], ARGV[1]) else redis.call('HSET', KEYS[1], ARGV[1], ARGV[3]) end
  return 1`,
);

@Injectable()
export class HostRegistry {
  private cache?: { revision: string | null; hosts: readonly HostRecord[] };

  constructor(private readonly redis: Redis) {}

  /** By name. The same array for as long as nothing changes. */
  async all(): Promise<readonly HostRecord[]> {
    const revision = await this.redis.get(REVISION);
    if (this.cache?.revision === revision) return this.cache.hosts;
    const hosts = (await this.redis.hvals(HOSTS)).map((json) => JSON.parse(json) as HostRecord);
    const byName = new Intl.Collator('en', { numeric: true });
    this.cache = { revision, hosts: hosts.sort((a, b) => byName.compare(a.name, b.name)) };
    return hosts;
  }

  async find(name: string): Promise<HostRecord | undefined> {
    const json = await this.redis.hget(HOSTS, name.toLowerCase());
    return json ? (JSON.parse(json) as HostRecord) : undefined;
  }

  /** Stores what `change` makes of the current record, trying again if another gateway wrote in between. */
  async update<Result extends HostRecord | undefined>(
    name: string,
    change: (host: HostRecord | undefined) => Result,
  ): Promise<Result> {
    const field = name.toLowerCase();
    for (;;) {
      const before = await this.redis.hget(HOSTS, field);
      const after = change(before ? (JSON.parse(before) as HostRecord) : undefined);
      if (
        await swap(
          this.redis,
          [HOSTS, REVISION],
          [field, before ?? '', after ? JSON.stringify(after) : '', randomUUID()],
        )
      )
        return after;
    }
  }
}
