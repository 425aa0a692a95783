import { NameFilter } from '../names/name-filter';
import { ENTRY_TYPES, SegmentWriter, type EntryType } from '../names/segment';
import { joinPath, type BytePath } from '../paths/byte-path';
import { isGone, typeOfMode, type EntryVisitor, type FileStatus } from '../sys/directory-cursor';
import { NO_WATCH } from '../sys/inotify';
import type { JobContext, JobOf, Listing, ReadOutcome, ReadTarget } from './jobs';

export const NO_STAMP = 0;

const TURN_MS = 10;
/** Messages are cloned recursively. */
const DEEPEST_READ_AHEAD = 200;
const FINE_CLOCK_MS = 100;
const COARSE_CLOCK_MS = 2_500;

const writer = new SegmentWriter();

/** Stands for a directory's times, if they are so old that any further change must alter them. */
function stampOf({ mtimeMs, ctimeMs }: FileStatus): number {
  const tick = ctimeMs % 1_000 === 0 || mtimeMs % 1_000 === 0 ? COARSE_CLOCK_MS : FINE_CLOCK_MS;
  const now = Date.now();
  return Math.abs(now - ctimeMs) > tick && Math.abs(now - mtimeMs) > tick ? ctimeMs + mtimeMs / Math.PI : NO_STAMP;
}

class DirectoryReader {
  private readonly filter: NameFilter;
  private readonly deadline = performance.now() + TURN_MS;
  private watchRoom: number;
  private listing!: Listing;

  constructor(
    private readonly context: JobContext,
    { rules, watchRoom }: JobOf<'read'>,
  ) {
    this.filter = new NameFilter({ exclude: rules.exclude, caseSensitive: rules.caseSensitive });
    this.watchRoom = watchRoom;
  }

  hasTime(): boolean {
    return performance.now() < this.deadline && this.context.proceed();
  }

  readTarget({ path, inode, stamp, levels, watch }: ReadTarget): ReadOutcome {
    const { cursor } = this.context;
    const holds = (): boolean => cursor.inode() === inode && stampOf(cursor.status) === stamp;
    if (stamp !== NO_STAMP && watch !== 'late' && !cursor.peek(path) && holds()) {
      return { unchanged: true, watch: NO_WATCH };
    }
    if (stamp !== NO_STAMP && watch === 'late' && !cursor.enter(path, 'stat')) {
      // Armed before the check, so that no change can fall between the two.
      const armed = this.arm(watch);
      if (!cursor.stat('.') && holds()) return { unchanged: true, watch: armed };
      if (armed !== NO_WATCH) this.context.inotify?.unwatch(armed);
    }
    return this.read(path, Math.min(levels, DEEPEST_READ_AHEAD), watch);
  }

  private read(path: BytePath, levels: number, watch: ReadTarget['watch']): Listing | { error: string } {
    const { cursor, mounts, proceed } = this.context;
    const unopened = cursor.enter(path, 'list');
    if (unopened) return { error: unopened };
    const listing: Listing = {
      inode: cursor.inode(),
      stamp: stampOf(cursor.status),
      // Armed before the read, so that no change can fall between the two.
      watch: this.arm(watch),
      count: 0,
      segments: [],
      childNames: [],
      childInodes: [],
      below: undefined,
    };
    this.listing = listing;
    const error = cursor.list(
      (type, bytes, start, inode) => this.add(type ?? this.typeOf(path, bytes, start), bytes, start, inode),
      proceed,
    );
    listing.segments = writer.take();
    if (error) {
      if (listing.watch !== NO_WATCH) this.context.inotify?.unwatch(listing.watch);
      return { error };
    }
    for (let index = 0; levels > 0 && index < listing.childNames.length && this.hasTime(); index++) {
      const name = listing.childNames[index]!;
      const childPath = joinPath(path, name);
      const stops = this.filter.excludes(name) || mounts.byPath.has(childPath);
      const child = stops ? undefined : this.read(childPath, levels - 1, watch === 'never' ? watch : 'if-room');
      (listing.below ??= []).push(child && 'segments' in child ? child : undefined);
    }
    return listing;
  }

  private readonly add: EntryVisitor = (type, bytes, start, inode) => {
    if (!type) return;
    const { listing } = this;
    listing.count++;
    writer.add(type, bytes, start);
    if (type !== ENTRY_TYPES.directory) return;
    listing.childNames.push(nameAt(bytes, start));
    listing.childInodes.push(inode);
  };

  /** For file systems whose listings give no types, such as older XFS. */
  private typeOf(directory: BytePath, bytes: Buffer, start: number): EntryType | undefined {
    const { cursor, mounts } = this.context;
    const name = nameAt(bytes, start);
    const kind = mounts.byPath.get(joinPath(directory, name))?.kind;
    if (kind === 'remote' || kind === 'virtual') return ENTRY_TYPES.directory;
    const error = cursor.stat(name);
    if (!error) return typeOfMode(cursor.status.mode);
    // As a directory, it is tried again and reported as unreadable.
    return isGone(error) ? undefined : ENTRY_TYPES.directory;
  }

  private arm(watch: ReadTarget['watch']): number {
    const { cursor, inotify } = this.context;
    if (!inotify || cursor.fd === undefined || watch === 'never') return NO_WATCH;
    return watch === 'again' || this.watchRoom-- > 0 ? inotify.watch(cursor.fd) : NO_WATCH;
  }
}

function nameAt(bytes: Buffer, start: number): BytePath {
  return bytes.toString('latin1', start, bytes.indexOf(0, start));
}

export function readDirectories(context: JobContext, job: JobOf<'read'>): ReadOutcome[] {
  const reader = new DirectoryReader(context, job);
  const outcomes: ReadOutcome[] = [];
  for (const target of job.targets) {
    outcomes.push(reader.readTarget(target));
    if (!reader.hasTime()) break;
  }
  return outcomes;
}
