import type { EngineSettings } from '../engine-api';
import type { NameRules } from '../names/name-filter';
import { isWithin, namesBelow, type BytePath } from '../paths/byte-path';
import { UNKNOWN_INODE } from '../sys/directory-cursor';
import { NO_WATCH, type Inotify } from '../sys/inotify';
import { MountTable, readMountInfo, type Mount } from '../sys/mount-table';
import type { Listing, ReadTarget } from '../workers/jobs';
import type { JobOwner, WorkerPool } from '../workers/worker-pool';
import { digestTree } from './digest';
import { ALWAYS, Directory, NEVER, NO_CHILDREN, NO_SEGMENTS, PathTrail } from './directory';
import { LivelyDirectories } from './lively-directories';
import { Watches } from './watches';

const DEFAULT_MAX_ENTRIES = 4_000_000;
/** Once a walk has read something, digests are made again after this many times as long as they last took. */
const DIGEST_REST_FACTOR = 50;
const FIRST_DIGEST_MS = 50;
const WATCHES_PER_JOB = 500;

export interface ReadRequest {
  directories: Directory[];
  mount: Mount;
  owner: JobOwner;
  rules: NameRules;
  /** The depth of the deepest directory whose listing is wanted. */
  deepest: number;
  /** Those whose stamps still hold get a watch too. */
  toWatch?: boolean;
}

interface Read {
  at: number;
  isSilent(watch: number): boolean;
}

/** Directory listings, in one tree for each root and each mount below a root. */
export class ListingCache {
  mounts = new MountTable('');
  entries = 0;
  readonly lively = new LivelyDirectories();
  /** Set when a listing had to be left out for want of room. */
  isFull = false;
  /** Called when walking every root would make later searches faster. */
  onOutdated = (): void => {};
  /** Counts the walks begun so far. */
  private clock = NEVER;
  private readonly tops = new Map<BytePath, Directory>();
  private readonly watches: Watches;
  private readonly maxEntries: number;
  private usesWatches = false;
  private digestMs = FIRST_DIGEST_MS;
  private digesting: NodeJS.Timeout | undefined;

  constructor(
    private readonly pool: WorkerPool,
    inotify: Inotify | undefined,
    limits: EngineSettings['cache'] = {},
  ) {
    this.maxEntries = limits.maxEntries ?? DEFAULT_MAX_ENTRIES;
    const changed = (directory: Directory): void => {
      directory.trueAt = directory.readAt;
      directory.digest?.spoil();
    };
    this.watches = new Watches(inotify, limits.maxWatches, changed, () => this.onOutdated());
  }

  /** Takes in every change made so far. A listing is then fit for use if its `trueAt` is after the time returned. */
  catchUp(): number {
    this.watches.drain();
    const mountInfo = readMountInfo();
    if (mountInfo !== this.mounts.mountInfo) {
      const mounts = new MountTable(mountInfo);
      const changed = mounts.differences(this.mounts);
      this.dropTops((top) => changed.some((path) => isWithin(top, path)));
      for (const path of changed) {
        for (const top of this.tops.values()) {
          const directory = isWithin(path, top.name) ? find(top, path) : undefined;
          if (directory) this.forget(directory);
        }
      }
      this.mounts = mounts;
      this.pool.mountInfo = mountInfo;
    }
    return this.clock++;
  }

  digest(): void {
    clearTimeout(this.digesting);
    this.digesting = undefined;
    const began = performance.now();
    for (const top of this.tops.values()) digestTree(top);
    this.digestMs = performance.now() - began;
  }

  dropTops(test: (path: BytePath) => boolean): void {
    for (const [path, top] of this.tops) {
      if (!test(path)) continue;
      this.tops.delete(path);
      this.drop([top]);
    }
  }

  /** The directory that was just seen at `realPath` with this inode. `root` is the outermost root that holds it. */
  directoryAt(realPath: BytePath, inode: number, root: BytePath): Directory {
    const mount = this.mounts.mountOf(realPath);
    if (mount.kind === 'remote') return new Directory(undefined, realPath, inode, false);
    const topPath = mount.path.length > root.length ? mount.path : root;
    const top = this.tops.get(topPath);
    const known = top && find(top, realPath);
    if (known && (known.inode === inode || known.inode === UNKNOWN_INODE)) return known;
    const directory = new Directory(undefined, realPath, inode, realPath === topPath);
    if (directory.cached) {
      if (top) this.drop([top]);
      this.tops.set(topPath, directory);
    } else if (!this.isFull) {
      this.onOutdated();
    }
    return directory;
  }

  /** Answers the first few directories, each with the one that now holds its listing, or with an error code. */
  read({ directories, mount, owner, rules, deepest, toWatch }: ReadRequest): Promise<(Directory | string)[]> {
    const at = this.clock;
    const trail = new PathTrail();
    const targets = directories.map((directory): ReadTarget => {
      const { inode, stamp = 0, readAt, cached, depth } = directory;
      const mayWatch = this.usesWatches && cached && mount.kind === 'watchable' && !(this.isFull && readAt === NEVER);
      const watch = !mayWatch ? 'never' : directory.watch !== NO_WATCH ? 'again' : toWatch ? 'late' : 'if-room';
      const levels = readAt === NEVER || !cached ? deepest - depth : 0;
      return { path: trail.pathOf(directory), inode, stamp, levels, watch };
    });
    return this.watches.during(async (isSilent) => {
      const outcomes = await this.pool.run('read', { targets, rules, watchRoom: this.watches.room }, owner, mount);
      const read = { at, isSilent };
      return outcomes.map((outcome, index) => {
        const directory = directories[index]!;
        if ('segments' in outcome) return this.adopt(directory, outcome, read);
        if ('unchanged' in outcome) {
          const { stamp, inode } = targets[index]!;
          if (directory.stamp === stamp && directory.inode === inode) this.vouch(directory, outcome.watch, read);
          else this.watches.dropIfUnused(outcome.watch);
          return directory;
        }
        if (outcome.error !== 'ECANCELED' && directory.readAt < at) this.forget(directory);
        return outcome.error;
      });
    });
  }

  /** Arming watches adds a third to the cost of a first walk, so they wait for this call, which arms them all. */
  async startWatching(owner: JobOwner): Promise<void> {
    this.usesWatches = true;
    for (const top of this.tops.values()) {
      const mount = this.mounts.mountOf(top.name);
      let directories: Directory[] = [];
      for (const left = [top]; mount.kind === 'watchable' && this.watches.room > 0;) {
        this.catchUp();
        while (directories.length < WATCHES_PER_JOB && left.length > 0) {
          directories.push(left.pop()!);
          for (const child of directories.at(-1)!.children) left.push(child);
        }
        if (directories.length === 0) break;
        directories = directories.filter(({ readAt, watch }) => readAt !== NEVER && watch === NO_WATCH);
        const outcomes = await this.read({ directories, mount, owner, rules: {}, deepest: 0, toWatch: true });
        directories = directories.slice(outcomes.length);
      }
    }
  }

  /** Records that its listing was true at this read, and stays so while the watch, if it gets that, is silent. */
  private vouch(directory: Directory, watch: number, read: Read): void {
    this.watches.assign(directory, watch);
    directory.trueAt = Math.max(directory.trueAt, read.at);
    if (directory.watch === NO_WATCH) return;
    directory.stamp = undefined;
    if (read.isSilent(watch)) directory.trueAt = Math.max(ALWAYS, read.at);
    this.digesting ??= setTimeout(() => this.digest(), DIGEST_REST_FACTOR * this.digestMs).unref();
  }

  private adopt(target: Directory, listing: Listing, read: Read): Directory {
    if (target.cached && target.readAt > read.at) {
      this.discard(listing);
      return target;
    }
    if (target.cached && this.hasRoom(target, listing)) return this.fill(target, listing, read);
    // A copy that its parent does not know of is freed as soon as the walk has passed it.
    this.forget(target);
    return this.fill(new Directory(target.parent, target.name, listing.inode, false), listing, read);
  }

  private hasRoom(directory: Directory, listing: Listing): boolean {
    const fits = this.entries - directory.count + listing.count <= this.maxEntries;
    this.isFull ||= !fits;
    return fits;
  }

  private fill(directory: Directory, listing: Listing, read: Read): Directory {
    const { cached } = directory;
    const isSame = directory.inode === listing.inode;
    const former = directory.children.length
      ? new Map(directory.children.map((child) => [child.name, child]))
      : undefined;
    const children = listing.childNames.map((name, index) => {
      const inode = listing.childInodes[index]!;
      const child = isSame ? former?.get(name) : undefined;
      if (!child || (child.inode !== inode && inode !== UNKNOWN_INODE))
        return new Directory(directory, name, inode, cached);
      former?.delete(name);
      return child;
    });
    if (cached) this.entries += listing.count - directory.count;
    directory.digest?.spoil();
    directory.inode = listing.inode;
    directory.children = children.length ? children : NO_CHILDREN;
    directory.segments = listing.segments.length > 1 ? listing.segments : (listing.segments[0] ?? NO_SEGMENTS);
    directory.count = listing.count;
    directory.stamp = cached ? listing.stamp : undefined;
    directory.trueAt = directory.readAt = read.at;
    if (cached) this.vouch(directory, listing.watch, read);
    else this.watches.dropIfUnused(listing.watch);
    if (former) this.drop([...former.values()]);
    listing.below?.forEach((below, index) => {
      const child = children[index]!;
      if (!below) return;
      if (child.readAt <= read.at && (!cached || this.hasRoom(child, below))) this.fill(child, below, read);
      else this.discard(below);
    });
    return directory;
  }

  private discard(listing: Listing | undefined): void {
    if (!listing) return;
    this.watches.dropIfUnused(listing.watch);
    listing.below?.forEach((below) => this.discard(below));
  }

  /** Leaves the directory in its place, but unread. */
  private forget(directory: Directory): void {
    if (!directory.cached) return;
    this.drop([...directory.children]);
    this.clear(directory);
  }

  /** Takes whole trees out of the cache. A walk that still holds one of their directories reads it afresh. */
  private drop(directories: Directory[]): void {
    const before = this.entries;
    for (let directory = directories.pop(); directory; directory = directories.pop()) {
      for (const child of directory.children) directories.push(child);
      this.clear(directory);
      directory.cached = false;
    }
    if (this.entries < before) this.isFull = false;
  }

  private clear(directory: Directory): void {
    this.entries -= directory.count;
    this.watches.assign(directory, NO_WATCH);
    directory.digest?.spoil();
    directory.segments = NO_SEGMENTS;
    directory.children = NO_CHILDREN;
    directory.count = 0;
    directory.stamp = undefined;
    directory.trueAt = directory.readAt = NEVER;
  }
}

function find(top: Directory, realPath: BytePath): Directory | undefined {
  return namesBelow(top.name, realPath).reduce<Directory | undefined>(
    (directory, name) => directory?.children.find((child) => child.name === name),
    top,
  );
}
