import { readFileSync } from 'node:fs';
import { NO_WATCH, type Inotify } from '../sys/inotify';
import type { Directory } from './directory';

const IDLE_DRAIN_MS = 500;
const BUSY_DRAIN_MS = 40;
const BUSY_EVENTS = 200;

/** Half of the user's allowance, so that `tail -f` and systemd still get watches. */
function fairShare(): number {
  return Math.floor(Number(readFileSync('/proc/sys/fs/inotify/max_user_watches', 'latin1')) / 2);
}

/** Which listings each inotify watch vouches for. A moved directory keeps its watch, so there can be several. */
export class Watches {
  private readonly holders = new Map<number, Directory | Directory[]>();
  /** For each read under way, the watches that fired before anyone knew whose they were. */
  private readonly reads = new Set<{ fired: Set<number>; overflowed: boolean }>();
  private readonly most: number;

  constructor(
    private readonly inotify: Inotify | undefined,
    most: number | undefined,
    private readonly changed: (directory: Directory) => void,
    private readonly overflowed: () => void,
  ) {
    this.most = inotify ? (most ?? fairShare()) : 0;
    if (inotify) this.drainWhileIdle();
  }

  get room(): number {
    return this.most - this.holders.size;
  }

  /** The kernel queues an event before the changing call returns, so this is an exact barrier. */
  drain(): number {
    const fire = (watch: number): void => {
      for (const directory of this.holdersOf(watch)) this.changed(directory);
      for (const read of this.reads) read.fired.add(watch);
    };
    const overflow = (): void => {
      for (const watch of this.holders.keys()) this.holdersOf(watch).forEach(this.changed);
      for (const read of this.reads) read.overflowed = true;
      this.overflowed();
    };
    return this.inotify?.drain(fire, overflow) ?? 0;
  }

  /** Runs a read, giving it a test of whether a watch has stayed silent since it began. */
  async during<Result>(action: (isSilent: (watch: number) => boolean) => Promise<Result>): Promise<Result> {
    const read = { fired: new Set<number>(), overflowed: false };
    this.reads.add(read);
    try {
      return await action((watch) => !read.overflowed && !read.fired.has(watch));
    } finally {
      this.reads.delete(read);
    }
  }

  /** Gives the directory this watch instead of its last one, or none if there is no room for it. */
  assign(directory: Directory, watch: number): void {
    const previous = directory.watch;
    if (previous === watch) return;
    directory.watch = NO_WATCH;
    if (previous !== NO_WATCH) {
      const others = this.holdersOf(previous).filter((holder) => holder !== directory);
      if (others.length) this.holders.set(previous, others);
      else this.holders.delete(previous);
      this.dropIfUnused(previous);
    }
    if (watch === NO_WATCH) return;
    const isShared = this.holders.has(watch);
    if (!isShared && this.room <= 0) return this.dropIfUnused(watch);
    this.holders.set(watch, isShared ? [...this.holdersOf(watch), directory] : directory);
    directory.watch = watch;
  }

  /** Removing a watch raises an event, so a read under way that was given the same one is not trusted for long. */
  dropIfUnused(watch: number): void {
    if (watch !== NO_WATCH && !this.holders.has(watch)) this.inotify?.unwatch(watch);
  }

  private holdersOf(watch: number): Directory[] {
    const holders = this.holders.get(watch) ?? [];
    return Array.isArray(holders) ? holders : [holders];
  }

  private drainWhileIdle(): void {
    setTimeout(() => this.drainWhileIdle(), this.drain() > BUSY_EVENTS ? BUSY_DRAIN_MS : IDLE_DRAIN_MS).unref();
  }
}
