import type { Wakeup } from '../wakeup';
import type { LogEntry, LogPlace } from './log-entry';

/** A reader that falls further behind goes back to Redis. */
const COMMITS_KEPT = 3;

interface Commit {
  /** Resolves once they are in Redis, or to none if that failed. */
  entries: Promise<LogEntry[]>;
  takers: number;
}

/** What the readers of one turn on this gateway share. A position is the number of the last event that one has. */
export class LogAudience {
  readonly readers = new Set<Wakeup>();
  /** Reads of Redis begun since the last news, by position: readers that are level share one. */
  private readonly reads = new Map<number, Promise<LogEntry[]>>();
  /** This gateway's own latest commits, by position. */
  private readonly commits = new Map<number, Commit>();
  private committedThrough = 0;
  private committedBy?: string;

  expect(after: number, through: LogPlace, stored: Promise<LogEntry[]>): void {
    const failed = (): LogEntry[] => {
      this.announce();
      return [];
    };
    this.commits.set(after, { entries: stored.catch(failed), takers: 0 });
    if (this.commits.size > COMMITS_KEPT) this.commits.delete(Math.min(...this.commits.keys()));
    this.committedThrough = through.after;
    this.committedBy = through.writer;
    this.wake();
  }

  /** The log now ends with event number `last`. Without one, anything may have happened to it. */
  announce(last = Infinity): void {
    if (last <= this.committedThrough) return;
    this.commits.clear();
    this.committedThrough = 0;
    this.wake();
  }

  /** Whether a reader can go on from here without waiting for news. */
  holdsMore(after: number): boolean {
    return after < this.committedThrough;
  }

  async read({ after, writer }: LogPlace, fromRedis: () => Promise<LogEntry[]>): Promise<LogEntry[]> {
    const commit = this.commits.get(after);
    const isLevel = after > 0 && after === this.committedThrough && writer === this.committedBy;
    if (!commit) return isLevel ? [] : this.share(after, fromRedis);
    const entries = await commit.entries;
    // Kept any longer, a flood's hits would outlive the young generation.
    if (++commit.takers >= this.readers.size && this.commits.get(after) === commit) this.commits.delete(after);
    return entries;
  }

  private share(after: number, fromRedis: () => Promise<LogEntry[]>): Promise<LogEntry[]> {
    const { reads } = this;
    const read: Promise<LogEntry[]> =
      reads.get(after) ?? fromRedis().finally(() => reads.get(after) === read && reads.delete(after));
    reads.set(after, read);
    return read;
  }

  private wake(): void {
    this.reads.clear();
    for (const reader of this.readers) reader.wake();
  }
}
