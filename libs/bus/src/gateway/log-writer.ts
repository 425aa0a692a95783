import { randomInt } from 'node:crypto';
import { setImmediate as nextTurnOfLoop } from 'node:timers/promises';
import { LUA_NOW, script } from '../script';
import type { Connections } from './connections';
import { EntryDraft, lastEventOf, type LogItem } from './log-entry';
import { readEntries, type LogReader } from './log-reader';
import { checkpointKey, ENDED_TURNS, LOG_BYTES, logKey, metaKey, RUNNING_TURNS, runningByOwnerKey } from './turn-keys';

const ENTRY_BYTES = 64 * 1024;

/** Another coordinator has the turn now, or it was removed. */
export class TurnLostError extends Error {}

/** Nobody has the turn now, or ever will. */
export class TurnRemovedError extends TurnLostError {}

const lost = (exists: boolean): TurnLostError =>
  exists ? new TurnLostError('The turn was taken over.') : new TurnRemovedError('The turn was removed.');

const claim = script<[string, string, string, string, number, string | null] | null>(
  'ffClaimTurn',
  `local owner, record, events, commits, cancelled, done =
    unpack(redis.call('HMGET', KEYS[1], 'owner', 'record', 'events', 'commits', 'cancelled', 'done'))
  if not record or done then return false end
  return {owner, record, events, commits, redis.call('HINCRBY', KEYS[1], 'epoch', 1), cancelled}`,
);

/**
 * Appends entries and updates the checkpoint as one step, if the caller's epoch is still the turn's. A commit that is
 * sent twice applies once. A full Redis refuses the first write, and with it all of them.
 * ARGV: turnId, epoch, commit number, done, bytes to keep (0: all), entry count, the writer's mark; first, last and data
 * of each entry; then the checkpoint's fields and values.
 */
const commit = script<'stored' | 'taken' | 'removed'>(
  'ffCommitTurn',
  `local epoch, commits = unpack(redis.call('HMGET', KEYS[1], 'epoch', 'commits'))
  if not commits then return 'removed' end
  if epoch ~= ARGV[2] then return 'taken' end
  if commits == ARGV[3] then return 'stored' end
  if commits + 1 ~= tonumber(ARGV[3]) then return 'taken' end
  redis.call('HSET', KEYS[1], 'commits', ARGV[3])
  local added, fields = 0, 8 + 3 * ARGV[6]
  for i = 8, fields - 1, 3 do
    redis.call('XADD', KEYS[2], ARGV[i + 1] .. '-0', 'first', ARGV[i], 'data', ARGV[i + 2], 'writer', ARGV[7])
    redis.call('HSET', KEYS[1], 'events', ARGV[i + 1])
    added = added + #ARGV[i + 2]
  end
  local keep, stored = tonumber(ARGV[5]), tonumber(redis.call('HGET', KEYS[1], 'bytes'))
  while keep > 0 and stored + added > keep do
    local oldest = redis.call('XRANGE', KEYS[2], '-', '+', 'COUNT', 2)
    if not oldest[2] then break end
    redis.call('XTRIM', KEYS[2], 'MINID', oldest[2][1])
    redis.call('HSET', KEYS[1], 'firstKept', oldest[2][2][2])
    added = added - #oldest[1][2][4]
  end
  redis.call('HINCRBY', KEYS[1], 'bytes', added)
  redis.call('INCRBY', KEYS[7], added)
  if ARGV[4] == '1' then
    ${LUA_NOW}
    redis.call('HSET', KEYS[1], 'done', 1)
    redis.call('UNLINK', KEYS[3])
    redis.call('ZREM', KEYS[4], ARGV[1])
    redis.call('SREM', KEYS[5], ARGV[1])
    redis.call('ZADD', KEYS[6], now, ARGV[1])
  else
    for i = fields, #ARGV, 2 do redis.call('HSET', KEYS[3], ARGV[i], ARGV[i + 1]) end
  end
  if fields > 8 then redis.call('PUBLISH', KEYS[2], ARGV[fields - 2]) end
  return 'stored'`,
);

export interface TurnPulse {
  cancelled: boolean;
  /** Streams that are open now, counted once for each gateway. */
  readers: number;
  /** Grows whenever a stream closes early. */
  reads: number;
}

interface Claim {
  turnId: string;
  owner: string;
  record: string;
  epoch: number;
  events: number;
  commits: number;
  cancelled: boolean;
}

/** The only writer of a turn's log. What is appended without an await in between is committed together. */
export class LogWriter {
  /** From now on, older entries are dropped beyond this many bytes. 0 keeps all. */
  keepBytes = 0;
  /** Not the epoch, which a crash of Redis can set back too. */
  private readonly mark = randomInt(36 ** 4).toString(36);
  private items: LogItem[] = [];
  private checkpoint = new Map<string, string>();
  private committed: Promise<void> = Promise.resolve();
  private scheduled = false;

  private constructor(
    private readonly connections: Connections,
    private readonly reader: LogReader,
    readonly claim: Claim,
  ) {}

  /** Takes the turn from whoever had it. Gives nothing if it is done or gone. */
  static async claim(connections: Connections, reader: LogReader, turnId: string): Promise<LogWriter | undefined> {
    const reply = await connections.insist((redis) => claim(redis, [metaKey(turnId)]));
    if (!reply) return undefined;
    const [owner, record, events, commits, epoch, cancelled] = reply;
    const counts = { epoch, events: Number(events), commits: Number(commits) };
    return new LogWriter(connections, reader, { turnId, owner, record, cancelled: Boolean(cancelled), ...counts });
  }

  loadCheckpoint(): Promise<Record<string, string>> {
    return this.connections.insist((redis) => redis.hgetall(checkpointKey(this.claim.turnId)));
  }

  /** What earlier writers have logged. */
  async *replay(): AsyncGenerator<LogItem, void> {
    for (let after = 0; after < this.claim.events;) {
      const entries = await this.connections.insist((redis) => readEntries(redis, this.claim.turnId, after));
      if (!entries.length) throw new TurnLostError('The log is gone.');
      for (const entry of entries) {
        yield* entry.items;
        after = lastEventOf(entry);
      }
    }
  }

  append(item: LogItem): void {
    this.items.push(item);
    this.schedule();
  }

  save(field: string, value: string): void {
    this.checkpoint.set(field, value);
    this.schedule();
  }

  /** Resolves once all that was appended or saved is in Redis. After one failure it always rejects. */
  flushed(): Promise<void> {
    return this.committed;
  }

  async pulse(): Promise<TurnPulse> {
    const { turnId, epoch } = this.claim;
    const [[current, cancelled, reads], [, readers]] = await this.connections.insist((redis) =>
      Promise.all([
        redis.hmget(metaKey(turnId), 'epoch', 'cancelled', 'reads'),
        redis.pubsub('NUMSUB', logKey(turnId)),
      ]),
    );
    if (Number(current) !== epoch) throw lost(current !== null);
    return { cancelled: Boolean(cancelled), readers: Number(readers), reads: Number(reads) };
  }

  private schedule(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    this.committed = this.committed.then(() => nextTurnOfLoop()).then(() => this.commit());
    // Callers learn of a failure through flushed().
    this.committed.catch(() => undefined);
  }

  private commit(): Promise<void> {
    const { items, checkpoint } = this;
    [this.items, this.checkpoint, this.scheduled] = [[], new Map(), false];
    const drafts = this.toDrafts(items);
    const stored = this.store(drafts, checkpoint, items.at(-1)?.type === 'done');
    this.reader.expect(
      this.claim.turnId,
      drafts.map(({ entry }) => entry),
      stored,
    );
    return stored;
  }

  private async store(drafts: EntryDraft[], checkpoint: Map<string, string>, isDone: boolean): Promise<void> {
    const entries = await Promise.all(
      drafts.map(async (draft) => [draft.entry.first, lastEventOf(draft.entry), await draft.pack()]),
    );
    const { turnId, owner, epoch } = this.claim;
    const keys = [
      metaKey(turnId),
      logKey(turnId),
      checkpointKey(turnId),
      RUNNING_TURNS,
      runningByOwnerKey(owner),
      ENDED_TURNS,
      LOG_BYTES,
    ];
    const head = [turnId, epoch, ++this.claim.commits, Number(isDone), this.keepBytes, entries.length, this.mark];
    const args = [...head, ...entries.flat(), ...[...checkpoint].flat()];
    const result = await this.connections.insist((redis) => commit(redis, keys, args));
    if (result !== 'stored') throw lost(result === 'taken');
  }

  /** Numbers the items' events. */
  private toDrafts(items: LogItem[]): EntryDraft[] {
    const drafts: EntryDraft[] = [];
    const lastEvent = (): number => (drafts.length ? lastEventOf(drafts.at(-1)!.entry) : this.claim.events);
    for (const item of items) {
      if ((drafts.at(-1)?.bytes ?? Infinity) >= ENTRY_BYTES) drafts.push(new EntryDraft(lastEvent() + 1, this.mark));
      drafts.at(-1)!.add(item);
    }
    this.claim.events = lastEvent();
    return drafts;
  }
}
