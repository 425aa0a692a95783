import type { AuditCategory } from '@fleetfind/contracts';
import type { Redis } from 'ioredis';
import { blockPrefix, firstMsOf, packBlock, unpackBlock, type EntryId, type TrailEntry } from './entry-block';
import { appendEntry, cutBlock, foldEntries, measureTrail, trailKeys, type TrailKeys } from './trail-scripts';

const BLOCK_ENTRIES = 500;

export interface Retention {
  lifeMs: number;
  entries: number;
  /** Of details, before they are deflated. */
  bytes: number;
}

/** Makes an entry be stored once for as long as the hash `key` exists. */
export interface Mark {
  key: string;
  field: string;
}

const streamId = ({ ms, sequence }: EntryId): string => `${ms}-${sequence}`;
const isBefore = (a: EntryId, b: EntryId): boolean => (a.ms - b.ms || a.sequence - b.sequence) < 0;

function toEntry([id, [, actor = '', , action = '', , details = '{}']]: [string, string[]]): TrailEntry {
  const [ms = 0, sequence = 0] = id.split('-').map(Number);
  return { ms, sequence, actor, action, details };
}

/**
 * The entries of one category. Each change is one script that first checks what it replaces, so any number of gateways
 * may fold and trim at once, and may be killed at any point.
 */
export class CategoryStore {
  private readonly keys: TrailKeys;

  constructor(
    private readonly redis: Redis,
    category: AuditCategory,
    private readonly retention: Retention,
  ) {
    this.keys = trailKeys(category);
  }

  /** Says whether there is enough to fold. */
  async append({ actor, action, details }: Omit<TrailEntry, keyof EntryId>, mark?: Mark): Promise<boolean> {
    const keys = mark ? [...this.keys, mark.key] : this.keys;
    const recent = await appendEntry(this.redis, keys, [
      mark?.field ?? '',
      this.retention.lifeMs,
      actor,
      action,
      details,
    ]);
    return recent >= BLOCK_ENTRIES;
  }

  /** Newest first. Entries only move from the stream to a block, so looking in that order misses none. */
  async *read(sinceMs: number, before: EntryId): AsyncGenerator<TrailEntry[], void> {
    const [recent, , blocks] = this.keys;
    for (let end = before; end.ms >= sinceMs;) {
      const rows = await this.redis.xrevrange(recent, `(${streamId(end)}`, '-', 'COUNT', BLOCK_ENTRIES);
      let entries = rows.map(toEntry);
      if (!entries.length) {
        const [block] = await this.redis.zrevrangebylexBuffer(blocks, `(${blockPrefix(end)}`, '-', 'LIMIT', 0, 1);
        if (!block) return;
        entries = (await unpackBlock(block)).filter((entry) => isBefore(entry, end)).reverse();
      }
      yield entries.filter(({ ms }) => ms >= sinceMs);
      end = entries.at(-1)!;
    }
  }

  /** The time of the newest entry that was trimmed, or 0. */
  async droppedMs(): Promise<number> {
    return Number(await this.redis.hget(this.keys[1], 'dropped'));
  }

  /** Leaves fewer than a block's worth of entries in the stream. */
  async fold(): Promise<void> {
    for (;;) {
      const entries = await this.oldestRecent(BLOCK_ENTRIES);
      if (entries.length < BLOCK_ENTRIES) return;
      await this.foldOldest(entries);
    }
  }

  /** Drops exactly the entries that are past the retention. */
  async trim(): Promise<void> {
    const { lifeMs, entries: maxEntries, bytes: maxBytes } = this.retention;
    for (;;) {
      // Measured after the block is read: if it is still there to be cut, nothing was dropped in between.
      const [[block], [first], [entries, bytes]] = await Promise.all([
        this.redis.zrangebylexBuffer(this.keys[2], '-', '+', 'LIMIT', 0, 1),
        this.oldestRecent(1),
        measureTrail(this.redis, this.keys),
      ]);
      const cut = { entries: 0, bytes: 0, ms: 0 };
      const isDue = (ms: number): boolean =>
        ms < Date.now() - lifeMs || entries - cut.entries > maxEntries || bytes - cut.bytes > maxBytes;
      const oldestMs = block ? firstMsOf(block) : first?.ms;
      if (oldestMs === undefined || !isDue(oldestMs)) return;
      if (!block) {
        await this.foldOldest(await this.oldestRecent(BLOCK_ENTRIES));
        continue;
      }
      const held = await unpackBlock(block);
      for (const { ms, details } of held) {
        if (!isDue(ms)) break;
        Object.assign(cut, { entries: cut.entries + 1, bytes: cut.bytes + Buffer.byteLength(details), ms });
      }
      if (!cut.entries) return;
      const rest = cut.entries < held.length ? await packBlock(held.slice(cut.entries)) : '';
      if ((await cutBlock(this.redis, this.keys, [block, rest, cut.entries, cut.bytes, cut.ms])) && rest) return;
    }
  }

  private async oldestRecent(count: number): Promise<TrailEntry[]> {
    return (await this.redis.xrange(this.keys[0], '-', '+', 'COUNT', count)).map(toEntry);
  }

  private async foldOldest(entries: TrailEntry[]): Promise<void> {
    if (!entries[0]) return;
    await foldEntries(this.redis, this.keys, [streamId(entries[0]), entries.length, await packBlock(entries)]);
  }
}
