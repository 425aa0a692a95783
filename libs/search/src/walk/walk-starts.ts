import { NameFilter, type NameRules } from '../names/name-filter';
import { ENTRY_TYPES, packEntry, type Entries, type EntryType } from '../names/segment';
import { baseName, isWithin, joinPath, parentOf, type BytePath } from '../paths/byte-path';
import { isGone } from '../sys/directory-cursor';
import type { Mount } from '../sys/mount-table';
import { batchOf, shownPath, type EntryGroup, type Place } from '../workers/entry-batch';
import { StalledMount } from '../workers/worker-pool';
import { MountWalk } from './mount-walk';
import { resolvePaths } from './resolve-paths';
import { mayEnter, type MountBatch, type Start, type WalkContext } from './walk-context';

export interface Selection extends NameRules {
  types: EntryType[];
  maxDepth?: number;
  /** Start directories are picked too, as du counts their own blocks. */
  withStarts?: boolean;
  /** Nothing picked will be examined, so mount points that could hang may be named. */
  namesOnly?: boolean;
  localOnly?: boolean;
  /** Begins where recently written files were last seen. */
  livelyFirst?: boolean;
}

/** The part of a start path's tree that lies on one mount. */
interface Leg {
  start: Place;
  realPath: BytePath;
  /** Unknown until a mount point has been looked at. */
  inode?: number;
  /** How many levels of directories below it are listed. */
  levels: number;
}

const STARTS_PER_BATCH = 1_000;

/** Walks every start path, and picks entries by name and type. Each file comes once, however the paths overlap. */
export class StartsWalk {
  private readonly filter: NameFilter;
  private readonly legs: Leg[] = [];
  /** Entries that come some other way than from their directory's listing, by directory. */
  private readonly withheld = new Map<BytePath, Set<BytePath>>();
  /** Spares hashing the path of nearly every directory. */
  private readonly withheldLengths = new Set<number>();
  private readonly boundaries = new Map<BytePath, Set<BytePath>>();
  private readonly startPaths: Set<BytePath>;
  private readonly ownPaths = new Set<BytePath>();
  private readonly skippedMounts = new Set<BytePath>();
  /** Network mount points that are hits themselves. Even their status could hang, so they come last. */
  private readonly remoteEntries: MountBatch[] = [];

  constructor(
    private readonly context: WalkContext,
    private readonly starts: Start[],
    private readonly selection: Selection,
  ) {
    this.filter = new NameFilter(selection, selection.types);
    const directories = starts.filter(({ type }) => type === ENTRY_TYPES.directory);
    this.startPaths = new Set(directories.map(({ realPath }) => realPath));
    for (const { realPath, path, inode, depth } of directories.toReversed()) {
      const levels = (selection.maxDepth ?? 2 ** 29) - depth - 1;
      if (levels >= 0) this.legs.push({ start: { path, realPath }, realPath, inode, levels });
    }
    const mounts = [...context.cache.mounts.byPath.values()];
    for (const { path, kind } of selection.namesOnly ? [] : mounts) {
      if (kind === 'remote' || kind === 'virtual') this.withhold(path);
    }
    const tops = new Set([...this.startPaths, ...mounts.map(({ path }) => path)]);
    for (const path of tops) {
      let above = parentOf(path);
      while (above !== '/' && !tops.has(above)) above = parentOf(above);
      addTo(this.boundaries, above, path);
    }
  }

  async *batches(): AsyncGenerator<MountBatch> {
    yield* this.ownEntries();
    for (let leg = this.nextLeg(); leg; leg = this.nextLeg()) {
      try {
        yield* this.walk(leg);
      } catch (error) {
        if (!(error instanceof StalledMount)) throw error;
        this.skipMount(leg.start, leg.realPath);
      }
    }
    yield* this.remoteEntries;
  }

  /** Network mounts come last, so that a slow one holds back no local hit. */
  private nextLeg(): Leg | undefined {
    const local = this.legs.findLastIndex(({ realPath }) => this.mountOf(realPath).kind !== 'remote');
    return local < 0 && this.selection.localOnly ? undefined : this.legs.splice(local, 1)[0];
  }

  /** The start paths that are hits themselves: files, and roots below the path that was asked for. */
  private *ownEntries(): Generator<MountBatch> {
    const { maxDepth = Infinity, withStarts } = this.selection;
    const own = this.starts.filter(({ type, depth, path }) => {
      const mayBeHit = type !== ENTRY_TYPES.directory || depth > 0 || withStarts;
      return mayBeHit && depth <= maxDepth && this.filter.accepts(type, baseName(path));
    });
    const byMount = new Map<Mount, Set<Start>>();
    for (const start of own) {
      this.withhold(start.realPath);
      this.ownPaths.add(start.realPath);
      addTo(byMount, this.mountOf(start.realPath), start);
    }
    this.context.report.scanned(this.starts.length - this.startPaths.size);
    for (const [mount, starts] of byMount) {
      for (const left = [...starts]; left.length;) {
        const part = left.splice(0, STARTS_PER_BATCH);
        yield { mount, batch: batchOf(part.map((start) => groupOf(start, start.realPath, start.type))) };
      }
    }
  }

  private async *walk({ start, realPath, inode, levels }: Leg): AsyncGenerator<MountBatch> {
    const { cache, policy, report } = this.context;
    const mount = this.mountOf(realPath);
    if (inode === undefined) {
      const [found] = await resolvePaths(this.context, [realPath]);
      if (found?.mountPath) throw new StalledMount();
      if (found?.error && !isGone(found.error)) report.skip('unreadable', shownPath(start, realPath));
      if (found?.inode === undefined || found.realPath !== realPath) return;
      inode = found.inode;
    }
    const root = policy.roots
      .map((candidate) => candidate.realPath)
      .reduce((outer, candidate) => (isWithin(outer, candidate) ? candidate : outer), realPath);
    const top = cache.directoryAt(realPath, inode, root);
    const { exclude, caseSensitive } = this.selection;
    const walk = new MountWalk(this.context, {
      top,
      start,
      mount,
      rules: { exclude, caseSensitive },
      filter: this.filter,
      deepest: top.depth + levels,
      promising: this.selection.livelyFirst ? cache.lively : [],
      boundaries: this.boundaries.get(realPath) ?? new Set(),
      onBoundary: (path, left) => this.cross(start, path, left),
      without: (directory, entries) => this.without(start, directory, entries),
    });
    yield* walk.batches();
  }

  private cross(start: Place, realPath: BytePath, levels: number): void {
    if (this.startPaths.has(realPath)) return;
    if (mayEnter(this.context, realPath)) this.legs.push({ start, realPath, levels });
    else this.skipMount(start, realPath);
  }

  private skipMount(start: Place, realPath: BytePath): void {
    if (!this.skippedMounts.has(realPath)) this.context.report.skip('mount', shownPath(start, realPath));
    this.skippedMounts.add(realPath);
  }

  private without(start: Place, directory: BytePath, entries: Entries): Entries {
    const names = this.withheldLengths.has(directory.length) && this.withheld.get(directory);
    if (!names) return entries;
    return entries.replace(/(.)([^\0]*)\0/g, (entry, type: EntryType, name: BytePath) => {
      if (!names.has(name)) return entry;
      const realPath = joinPath(directory, name);
      if (this.ownPaths.has(realPath)) return '';
      if (!mayEnter(this.context, realPath)) this.skipMount(start, realPath);
      else this.remoteEntries.push({ mount: this.mountOf(realPath), batch: batchOf([groupOf(start, realPath, type)]) });
      return '';
    });
  }

  private withhold(realPath: BytePath): void {
    addTo(this.withheld, parentOf(realPath), baseName(realPath));
    this.withheldLengths.add(parentOf(realPath).length);
  }

  private mountOf(realPath: BytePath): Mount {
    return this.context.cache.mounts.mountOf(realPath);
  }
}

function addTo<Key, Value>(sets: Map<Key, Set<Value>>, key: Key, value: Value): void {
  sets.set(key, (sets.get(key) ?? new Set<Value>()).add(value));
}

function groupOf(start: Place, realPath: BytePath, type: EntryType): EntryGroup {
  return { start, directory: parentOf(realPath), entries: packEntry(type, baseName(realPath)) };
}
