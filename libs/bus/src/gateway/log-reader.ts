import { FleetfindError } from '@fleetfind/contracts';
import type { Redis } from 'ioredis';
import { script } from '../script';
import { Wakeup } from '../wakeup';
import type { Connections } from './connections';
import { LogAudience } from './log-audience';
import { lastEventOf, unpackItems, type LogEntry, type LogPlace } from './log-entry';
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

function eventsLost(): FleetfindError {
  return new FleetfindError(410, 'lost', 'Redis has lost some of these events in a crash. Run the search again.');
}

/** Rejects unless the event that a reader has is still the one of that number. Once it is trimmed, nobody can tell. */
async function confirmPlace(redis: Redis, turnId: string, { after, writer }: LogPlace): Promise<void> {
  if (!writer) return;
  const [entry] = await redis.xrangeBuffer(logKey(turnId), `${after}-0`, '+', 'COUNT', 1);
  const [, first, , , , storedWriter] = entry?.[1] ?? [];
  if (!entry || (Number(first) <= after && String(storedWriter) !== writer)) throw eventsLost();
}

/** The entries that hold the events after number `after`. */
export async function readEntries(redis: Redis, turnId: string, after: number): Promise<LogEntry[]> {
  const entries = await redis.xrangeBuffer(logKey(turnId), `${after + 1}-0`, '+', 'COUNT', ENTRIES_PER_READ);
  return Promise.all(
    entries.map(async ([, [, first, , data, , writer]]) => ({
      first: Number(first),
      writer: writer?.toString(),
      items: await unpackItems(data!),
    })),
  );
}

interface FollowedLog {
  audience: LogAudience;
  subscribed: Promise<() => void>;
}

/** Follows turns' logs. Being subscribed to a log is what counts as reading its turn. */
export class LogReader {
  private readonly followed = new Map<string, FollowedLog>();

  constructor(private readonly connections: Connections) {
    connections.pubSub.onReconnect(() => this.followed.forEach(({ audience }) => audience.announce()));
  }

  /** Checks a place that a client sent. */
  confirm(turnId: string, place: LogPlace): Promise<void> {
    return confirmPlace(this.connections.prompt, turnId, place);
  }

  /** Yields entries from the one that holds the event after `place`, through `done` or until `signal` aborts. */
  async *follow(turnId: string, place: LogPlace, signal: AbortSignal): AsyncGenerator<LogEntry, void> {
    const wakeup = new Wakeup();
    const log = this.join(turnId, wakeup);
    const { audience } = log;
    let done = false;
    try {
      await log.subscribed;
      while (!signal.aborted) {
        const entries = await audience.read(place, () => this.read(turnId, place.after));
        for (const entry of entries) {
          if (entry.first > place.after + 1) throw turnGone();
          if (entry.writer !== place.writer)
            await this.connections.insist((redis) => confirmPlace(redis, turnId, place));
          done = entry.items.at(-1)?.type === 'done';
          yield entry;
          if (done) return;
          place = { after: lastEventOf(entry), writer: entry.writer };
        }
        if (entries.length < ENTRIES_PER_READ && !audience.holdsMore(place.after))
          await wakeup.wait(RECHECK_MS, signal);
      }
    } finally {
      this.leave(turnId, log, wakeup);
      // A reader that came and went between two looks at the subscriptions was a reader all the same.
      if (!done) countRead(this.connections.prompt, [metaKey(turnId)]).catch(() => undefined);
    }
  }

  /** Lets this gateway's readers have a commit as soon as it is `stored`, without fetching and parsing it again. */
  expect(turnId: string, entries: LogEntry[], stored: Promise<void>): void {
    const [first, last] = [entries[0], entries.at(-1)];
    if (!first || !last) return;
    this.followed.get(turnId)?.audience.expect(
      first.first - 1,
      { after: lastEventOf(last), writer: last.writer },
      stored.then(() => entries),
    );
  }

  private read(turnId: string, after: number): Promise<LogEntry[]> {
    return this.connections.insist(async (redis) => {
      const [entries, [events, done]] = await Promise.all([
        readEntries(redis, turnId, after),
        redis.hmget(metaKey(turnId), 'events', 'done'),
      ]);
      if (!events) throw turnGone();
      // A reader still lacks `done`, so it would wait for ever.
      if (after + Number(done) > Number(events)) throw eventsLost();
      return entries;
    });
  }

  private join(turnId: string, wakeup: Wakeup): FollowedLog {
    const log: FollowedLog = this.followed.get(turnId) ?? {
      audience: new LogAudience(),
      subscribed: this.connections.pubSub.subscribe(logKey(turnId), (last) =>
        log.audience.announce(Number(last) || undefined),
      ),
    };
    this.followed.set(turnId, log);
    log.audience.readers.add(wakeup);
    return log;
  }

  private leave(turnId: string, { audience, subscribed }: FollowedLog, wakeup: Wakeup): void {
    audience.readers.delete(wakeup);
    if (audience.readers.size) return;
    this.followed.delete(turnId);
    subscribed.then((unsubscribe) => unsubscribe()).catch(() => undefined);
  }
}
