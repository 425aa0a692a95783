import { script } from '@fleetfind/bus/gateway';
import { FleetfindError, type Grant, type Query, type SavedSearch } from '@fleetfind/contracts';
import { Injectable } from '@nestjs/common';
import { Redis } from 'ioredis';
import { grantOf, includesRights, type Principal } from '../auth/principal';
import { UserRemovals } from '../auth/user-removals';
import { Fleet } from '../fleet/fleet';
import { hasTimesOf, withTimesOf, type Words } from './calendar-times';

const SAVED_SEARCHES_PER_USER = 200;
const NAME_LENGTH = 100;

/** Counts and writes in one step, so that saves at the same moment cannot pass the cap. */
const saveWithinCap = script<0 | 1>(
  'ffSaveSearch',
  `if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0 and redis.call('HLEN', KEYS[1]) >= tonumber(ARGV[3]) then return 0 end
  redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
  return 1`,
);

const keyOf = (userId: string): string => `ff:saved-searches:${userId}`;
const tidy = (name: string): string => name.trim().normalize();

interface Stored {
  saved: SavedSearch;
  /** A query names hosts and paths, so a narrower token of the same user must not see or replace it. */
  grant: Grant;
  words?: Words;
}

/** Each user's named queries, stored as written, so an age such as `3d` counts back from each run. */
@Injectable()
export class SavedSearches {
  constructor(
    private readonly redis: Redis,
    private readonly fleet: Fleet,
    removals: UserRemovals,
  ) {
    removals.add(async (userId) => {
      await redis.del(keyOf(userId));
    });
  }

  async list(caller: Principal): Promise<SavedSearch[]> {
    const stored = (await this.redis.hvals(keyOf(caller.userId)))
      .map((json) => JSON.parse(json) as Stored)
      .filter(({ grant }) => includesRights(caller, grant));
    const hosts = stored.some(({ words }) => words) ? await this.fleet.visibleHosts(caller) : [];
    return stored
      .map(({ saved, words }) =>
        words ? { ...saved, query: withTimesOf(saved.query, words, hosts, Date.now()) } : saved,
      )
      .sort((a, b) => a.name.localeCompare(b.name));
  }

  /** Replaces a search of the same name. */
  async save(caller: Principal, name: string, query: Query, given?: Words): Promise<SavedSearch> {
    const saved: SavedSearch = { name: tidy(name), query, savedAt: new Date().toISOString() };
    // "." and ".." cannot be a segment of a URL, so they could never be removed.
    if (saved.name.length > NAME_LENGTH || /^\.{0,2}$|\p{Cc}|\p{Cs}/u.test(saved.name)) {
      const remedy = `Use one line of 1 to ${NAME_LENGTH} characters, other than "." and "..".`;
      throw new FleetfindError(400, 'bad-name', `That cannot name a saved search. ${remedy}`);
    }
    if (await this.isHidden(caller, saved.name)) {
      throw new FleetfindError(409, 'name-taken', 'That name was saved with wider rights than yours. Choose another.');
    }
    const words =
      given && hasTimesOf(query, given, await this.fleet.visibleHosts(caller), Date.now()) ? given : undefined;
    const json = JSON.stringify({ saved, grant: grantOf(caller), words } satisfies Stored);
    if (!(await saveWithinCap(this.redis, [keyOf(caller.userId)], [saved.name, json, SAVED_SEARCHES_PER_USER]))) {
      const message = `You have ${SAVED_SEARCHES_PER_USER} saved searches, which is the limit. Remove one first.`;
      throw new FleetfindError(409, 'too-many-saved-searches', message);
    }
    return saved;
  }

  async remove(caller: Principal, name: string): Promise<void> {
    if (!(await this.isHidden(caller, tidy(name))) && (await this.redis.hdel(keyOf(caller.userId), tidy(name)))) return;
    throw new FleetfindError(
      404,
      'not-found',
      `You have no saved search named "${name}". Check the list for its name.`,
    );
  }

  private async isHidden(caller: Principal, name: string): Promise<boolean> {
    const json = await this.redis.hget(keyOf(caller.userId), name);
    return json !== null && !includesRights(caller, (JSON.parse(json) as Stored).grant);
  }
}
