import { LUA_NOW, script } from '../script';
import type { Connections } from './connections';
import { EntryDraft, type LogItem } from './log-entry';
import {
  CANCEL_CHANNEL,
  checkpointKey,
  ENDED_TURNS,
  LOG_BYTES,
  logKey,
  metaKey,
  RUNNING_TURNS,
  runningByOwnerKey,
} from './turn-keys';

export interface StoredTurn {
  record: string;
  /** The number of its last event so far. */
  events: number;
  /** The number of the first event that is still stored. */
  firstKept: number;
  done: boolean;
}

export interface Retention {
  maxAgeMs: number;
  maxBytes: number;
  maxTurns: number;
}

const create = script<'created' | 'exists' | 'too-many'>(
  'ffCreateTurn',
  `if redis.call('EXISTS', KEYS[1]) == 1 then return 'exists' end
  if redis.call('SCARD', KEYS[4]) >= tonumber(ARGV[6]) then return 'too-many' end
  ${LUA_NOW}
  redis.call('XADD', KEYS[2], ARGV[4] .. '-0', 'first', 1, 'data', ARGV[5])
  redis.call('HSET', KEYS[1], 'owner', ARGV[2], 'record', ARGV[3], 'events', ARGV[4], 'bytes', #ARGV[5], 'commits', 0)
  redis.call('ZADD', KEYS[3], now, ARGV[1])
  redis.call('SADD', KEYS[4], ARGV[1])
  redis.call('INCRBY', KEYS[5], #ARGV[5])
  return 'created'`,
);

/** Sets a field without bringing a removed turn back. Its first write is one that a full Redis still allows. */
const cancel = script<unknown>(
  'ffCancelTurn',
  `if redis.call('EXISTS', KEYS[1]) == 0 then return end
  redis.call('HDEL', KEYS[1], 'cancelled')
  redis.call('HSET', KEYS[1], 'cancelled', 1)
  redis.call('PUBLISH', ARGV[1], ARGV[2])`,
);

const remove = script<unknown>(
  'ffRemoveTurn',
  `local owner, bytes = unpack(redis.call('HMGET', KEYS[1], 'owner', 'bytes'))
  redis.call('UNLINK', KEYS[1], KEYS[2], KEYS[3])
  redis.call('ZREM', KEYS[4], ARGV[1])
  redis.call('ZREM', KEYS[5], ARGV[1])
  if not owner then return end
  redis.call('SREM', ARGV[2] .. owner, ARGV[1])
  redis.call('DECRBY', KEYS[6], bytes)
  redis.call('PUBLISH', KEYS[2], '')
  redis.call('PUBLISH', ARGV[3], ARGV[1])`,
);

/** Gives the ended turn that must go next, if any. */
const nextExpired = script<string | null>(
  'ffNextExpiredTurn',
  `${LUA_NOW}
  local oldest = redis.call('ZRANGE', KEYS[1], 0, 0, 'WITHSCORES')
  if not oldest[1] then return false end
  local over = now - oldest[2] > tonumber(ARGV[1])
    or tonumber(redis.call('GET', KEYS[2]) or 0) > tonumber(ARGV[2])
    or redis.call('ZCARD', KEYS[1]) > tonumber(ARGV[3])
  return over and oldest[1]`,
);

/** Turns as requests meet them. `record` is the caller's own JSON. */
export class TurnStore {
  constructor(private readonly connections: Connections) {}

  /** Makes the turn with its first events, unless it exists or its owner has `maxRunning` running. */
  async create(
    turn: { turnId: string; owner: string; record: string; items: LogItem[] },
    maxRunning: number,
  ): ReturnType<typeof create> {
    const { turnId, owner, record, items } = turn;
    const keys = [metaKey(turnId), logKey(turnId), RUNNING_TURNS, runningByOwnerKey(owner), LOG_BYTES];
    const data = await items.reduce((draft, item) => draft.add(item), new EntryDraft(1)).pack();
    return create(this.connections.prompt, keys, [turnId, owner, record, items.length, data, maxRunning]);
  }

  async find(turnId: string): Promise<StoredTurn | undefined> {
    const fields = ['record', 'events', 'firstKept', 'done'];
    const [record, events, firstKept, done] = await this.connections.prompt.hmget(metaKey(turnId), ...fields);
    return record
      ? { record, events: Number(events), firstKept: Number(firstKept ?? 1), done: Boolean(done) }
      : undefined;
  }

  async isReplayable(turnId: string): Promise<boolean> {
    return (await this.find(turnId))?.firstKept === 1;
  }

  running(owner?: string): Promise<string[]> {
    const redis = this.connections.prompt;
    return owner === undefined ? redis.zrange(RUNNING_TURNS, '0', '-1') : redis.smembers(runningByOwnerKey(owner));
  }

  /** The checkpoint's values under a field prefix. */
  async checkpointed(turnId: string, prefix: string): Promise<string[]> {
    const values: string[] = [];
    const pages = this.connections.prompt.hscanStream(checkpointKey(turnId), { match: `${prefix}*`, count: 1_000 });
    for await (const page of pages as AsyncIterable<string[]>)
      values.push(...page.filter((_value, index) => index % 2));
    return values;
  }

  async cancel(turnId: string): Promise<void> {
    await cancel(this.connections.prompt, [metaKey(turnId)], [CANCEL_CHANNEL, turnId]);
  }

  onCancel(listener: (turnId: string) => void): Promise<() => void> {
    return this.connections.pubSub.subscribe(CANCEL_CHANNEL, listener);
  }

  /** Also stops the turn, if it runs. */
  async remove(turnId: string): Promise<void> {
    const keys = [metaKey(turnId), logKey(turnId), checkpointKey(turnId), RUNNING_TURNS, ENDED_TURNS, LOG_BYTES];
    await remove(this.connections.prompt, keys, [turnId, runningByOwnerKey(''), CANCEL_CHANNEL]);
  }

  /** Removes ended turns, oldest first, until the rest are within bounds. */
  async expire({ maxAgeMs, maxBytes, maxTurns }: Retention): Promise<void> {
    for (;;) {
      const turnId = await nextExpired(
        this.connections.prompt,
        [ENDED_TURNS, LOG_BYTES],
        [maxAgeMs, maxBytes, maxTurns],
      );
      if (!turnId) return;
      await this.remove(turnId);
    }
  }
}
