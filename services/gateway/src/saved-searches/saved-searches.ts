import { FleetfindError, type Query, type SavedSearch } from '@fleetfind/contracts';
import { Injectable } from '@nestjs/common';
import { Redis } from 'ioredis';

export const SAVED_SEARCHES_PER_USER = 200;
const NAME_LENGTH = 100;

/** Counts and writes in one step, so that saves at the same moment cannot pass the cap. */
const SAVE_WITHIN_CAP = `
if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0 and redis.call('HLEN', KEYS[1]) >= tonumber(ARGV[3]) then return 0 end
redis.call('HSET', KEYS[1], ARGV[1], ARGV[2])
return 1`;

const keyOf = (userId: string): string => `ff:saved-searches:${userId}`;
const tidy = (name: string): string => name.trim().normalize();

/** Each user's named queries, stored as written, so an age such as `3d` counts back from each run. */
@Injectable()
export class SavedSearches {
  constructor(private readonly redis: Redis) {}

  async list(userId: string): Promise<SavedSearch[]> {
    const stored = await this.redis.hvals(keyOf(userId));
    return stored.map((json) => JSON.parse(json) as SavedSearch).sort((a, b) => a.name.localeCompare(b.name));
  }

  /** Replaces a search of the same name. */
  async save(userId: string, name: string, query: Query): Promise<SavedSearch> {
    const saved: SavedSearch = { name: tidy(name), query, savedAt: new Date().toISOString() };
    // "." and ".." cannot be a segment of a URL, so they could never be removed.
    if (saved.name.length > NAME_LENGTH || /^\.{0,2}$|\p{Cc}|\p{Cs}/u.test(saved.name)) {
      const remedy = `Use one line of 1 to ${NAME_LENGTH} characters, other than "." and "..".`;
      throw new FleetfindError(400, 'bad-name', `That cannot name a saved search. ${remedy}`);
    }
    const json = JSON.stringify(saved);
    if (!(await this.redis.eval(SAVE_WITHIN_CAP, 1, keyOf(userId), saved.name, json, SAVED_SEARCHES_PER_USER))) {
      const message = `You have ${SAVED_SEARCHES_PER_USER} saved searches, which is the limit. Remove one first.`;
      throw new FleetfindError(409, 'too-many-saved-searches', message);
    }
    return saved;
  }

  async remove(userId: string, name: string): Promise<void> {
    if (await this.redis.hdel(keyOf(userId), tidy(name))) return;
    throw new FleetfindError(
      404,
      'not-found',
      `You have no saved search named "${name}". Check the list for its name.`,
    );
  }

  async removeAll(userId: string): Promise<void> {
    await this.redis.del(keyOf(userId));
  }
}
