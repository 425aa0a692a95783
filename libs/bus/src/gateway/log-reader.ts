import { FleetfindError } from '@fleetfind/contracts';
import type { Redis } from 'ioredis';
import { script } from '../script';
import { Wakeup } from '../wakeup';
import type { Connections } from './connections';
import { eventCount, unpackItems, type LogEntry } from './log-entry';
import { logKey, metaKey } from './turn-keys';

/** Small, because a stalled reader holds on to what it was last given. */
const ENTRIES_PER_READ = 4;
const RECHECK_MS = 30_000;

const countRead = script<unknown>(
  'ffCountRead',
  `if redis.call('EXISTS', KEYS[1]) == 1 then redis.call('HINCRBY', KEYS[1], 'reads', 1) end`,
);

export function turnGone(): FleetfindError {
  return new FleetfindError(410, 'expired', 'These events have expired or were trimmed. Run the search again.');
}

/** The entries that hold the events after number `after`. */
export async function readEntries(redis: Redis, turnId: string, after: number): Promise<LogEntry[]> {
  const entries = await redis.xrangeBuffer(logKey(turnId), `${after + 1}-0`, '+', 'COUNT', ENTRIES_PER_READ);
  return Promise.all(
    entries.map(async ([, [, first, , data]]) => ({ first: Number(first), items: await unpackItems(data!) })),
  );
}

export const lastEventOf = ({ first, items }: LogEntry): number =>
  items.reduce((sum, item) => sum + eventCount(item), first - 1);

/** What the readers of one turn on this gateway share. */
interface Audience {
  readers: Set<Wakeup>;
  /** Reads begun since the last announcement, by position: readers that are level share one. */
  reads: Map<number, Promise<LogEntry[]>>;
  subscribed: Promise<() => void>;
}

/** Follows turns' logs. Being subscribed to a log is what counts as reading its turn. */
export class LogReader {
  private readonly audiences = new Map<string, Audience>();

  constructor(private readonly connections: Connections) {
    connections.pubSub.onReconnect(() => this.audiences.forEach(announce));
  }

  /** Yields entries from the one that holds event `after + 1`, through `done` or until `signal` aborts. */
  async *follow(turnId: string, after: number, signal: AbortSignal): AsyncGenerator<LogEntry, void> {
    const wakeup = new Wakeup();
    const audience = this.join(turnId, wakeup);
    let done = false;
    try {
      await audience.subscribed;
      while (!signal.aborted) {
        const entries = await this.read(audience, turnId, after);
        for (const entry of entries) {
          if (entry.first > after + 1) throw turnGone();
          done = entry.items.at(-1)?.type === 'done';
          yield entry;
          if (done) return;
          after = lastEventOf(entry);
        }
        if (entries.length < ENTRIES_PER_READ) await wakeup.wait(RECHECK_MS, signal);
      }
    } finally {
      this.leave(turnId, audience, wakeup);
      // A reader that came and went between two looks at the subscriptions was a reader all the same.
      if (!done) countRead(this.connections.prompt, [metaKey(turnId)]).catch(() => undefined);
    }
  }

  private read({ reads }: Audience, turnId: string, after: number): Promise<LogEntry[]> {
    const begun = reads.get(after);
    if (begun) return begun;
    const read = this.connections
      .insist(async (redis) => {
        const [entries, exists] = await Promise.all([readEntries(redis, turnId, after), redis.exists(metaKey(turnId))]);
        if (!exists) throw turnGone();
        return entries;
      })
      .finally(() => reads.get(after) === read && reads.delete(after));
    reads.set(after, read);
    return read;
  }

  private join(turnId: string, wakeup: Wakeup): Audience {
    const audience: Audience = this.audiences.get(turnId) ?? {
      readers: new Set(),
      reads: new Map(),
      subscribed: this.connections.pubSub.subscribe(logKey(turnId), () => announce(audience)),
    };
    this.audiences.set(turnId, audience);
    audience.readers.add(wakeup);
    return audience;
  }

  private leave(turnId: string, audience: Audience, wakeup: Wakeup): void {
    audience.readers.delete(wakeup);
    if (audience.readers.size) return;
    this.audiences.delete(turnId);
    audience.subscribed.then((unsubscribe) => unsubscribe()).catch(() => undefined);
  }
}

function announce({ reads, readers }: Audience): void {
  reads.clear();
  for (const reader of readers) reader.wake();
}
