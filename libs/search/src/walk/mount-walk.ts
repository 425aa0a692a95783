import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Digest } from '../cache/digest';
import { PathTrail, type Directory } from '../cache/directory';
import type { NameFilter, NameRules } from '../names/name-filter';
import { entriesStart, type Entries, type Segment } from '../names/segment';
import { baseName, parentOf, type BytePath } from '../paths/byte-path';
import { isGone } from '../sys/directory-cursor';
import type { Mount } from '../sys/mount-table';
import { packBatch, shownPath, type Place } from '../workers/entry-batch';
import { HeadStart } from './head-start';
import type { MountBatch, WalkContext } from './walk-context';

const SLICE_MS = 5;
const DIRECTORIES_BETWEEN_CLOCKS = 1_024;
const SEGMENTS_BETWEEN_CLOCKS = 8;
/** About 3,000 entries: a few milliseconds of a worker's time. */
const BATCH_BYTES = 64_000;
/** What opening a directory costs, counted in entries' bytes. */
const DIRECTORY_BYTES = 25;
const MOST_TARGETS = 1_024;

export interface MountWalkPlan {
  top: Directory;
  start: Place;
  mount: Mount;
  rules: NameRules;
  filter: NameFilter;
  /** The depth, as directories count it, of the deepest one to list. */
  deepest: number;
  /** Directories to list first, the last one foremost, if the walk leads to them. */
  promising: Iterable<Directory>;
  /** Directories not to enter: mount points, and the start paths of other walks. */
  boundaries: Set<BytePath>;
  onBoundary(realPath: BytePath, levels: number): void;
  /** Takes out entries that must not be examined here. */
  without(directory: BytePath, entries: Entries): Entries;
}

/** The one walk, within one mount. Cold and warm differ only in how many listings must be read first. */
export class MountWalk {
  private readonly reached: Directory[];
  private readonly unread: Directory[] = [];
  /** Segments that may hold a wanted name, each with its directory. */
  private readonly segments: Segment[] = [];
  private readonly owners: Directory[] = [];
  private readonly trail = new PathTrail();
  private readonly reads = new Set<Promise<void>>();
  private readonly boundaryNames: Set<BytePath> | undefined;
  private readonly aboveBoundaries = new Set<BytePath>();
  private readonly isPlain: boolean;
  private readonly headStart: HeadStart;
  /** The segments at hand are of the head start. */
  private isAhead = true;
  private failure: { error: unknown } | undefined;
  /** Doubles while workers answer every target, so that little is sent only to be handed back. */
  private targetsPerRead = 16;

  constructor(
    private readonly context: WalkContext,
    private readonly plan: MountWalkPlan,
  ) {
    this.reached = [plan.top];
    if (plan.boundaries.size) this.boundaryNames = new Set([...plan.boundaries].map(baseName));
    for (let path of plan.boundaries) while (path !== '/') this.aboveBoundaries.add((path = parentOf(path)));
    this.isPlain = !this.boundaryNames && !plan.rules.exclude?.length;
    this.headStart = new HeadStart(
      plan.promising,
      (directory) => this.reaches(directory),
      (directory) => this.trail.pathOf(directory),
    );
  }

  async *batches(): AsyncGenerator<MountBatch> {
    for (;;) {
      this.context.owner.signal.throwIfAborted();
      if (this.failure) throw this.failure.error;
      const picked = this.advance(performance.now() + SLICE_MS);
      this.startReads();
      if (picked) yield picked;
      if (this.failure || this.hasWorkAtHand()) await nextTurn();
      else if (this.reads.size) await Promise.race(this.reads);
      else if (!this.unread.length) return;
    }
  }

  private hasWorkAtHand(): boolean {
    return this.reached.length > 0 || this.segments.length > 0;
  }

  private advance(deadline: number): MountBatch | undefined {
    const { filter, start, mount } = this.plan;
    const paths: BytePath[] = [];
    const picked: Entries[] = [];
    const owners: Directory[] = [];
    for (let bytes = 0; bytes < BATCH_BYTES && this.hasWorkAtHand();) {
      if (this.segments.length % SEGMENTS_BETWEEN_CLOCKS === 0 && performance.now() >= deadline) break;
      if (this.segments.length === 0) this.findSegments();
      const directory = this.owners.pop();
      const selected = directory ? filter.select(this.segments.pop()!) : '';
      if (!directory || selected === '' || (!this.isAhead && this.headStart.hasTaken(directory))) continue;
      const path = this.trail.pathOf(directory);
      const entries = this.plan.without(path, selected);
      paths.push(path);
      picked.push(entries);
      owners.push(directory);
      bytes += entries.length + DIRECTORY_BYTES;
    }
    return owners.length ? { mount, batch: packBatch([start], paths, picked), owners } : undefined;
  }

  private findSegments(): void {
    const promising = this.headStart.take();
    this.isAhead = promising !== undefined;
    if (promising) this.list(promising);
    else this.visitSome();
  }

  /** Goes on until there are names to look at. */
  private visitSome(): void {
    const { reached, segments, isPlain } = this;
    const { deepest } = this.plan;
    const { since } = this.context;
    let scanned = 0;
    for (let left = DIRECTORIES_BETWEEN_CLOCKS; left > 0 && reached.length > 0 && segments.length === 0; left--) {
      const directory = reached.pop()!;
      if (directory.trueAt <= since) {
        this.unread.push(directory);
        continue;
      }
      const { digest } = directory;
      if (digest?.top === directory && this.coversAll(directory, digest)) {
        scanned += digest.count;
        left -= digest.size >> 3;
        this.sift(digest);
        continue;
      }
      scanned += directory.count;
      this.list(directory);
      const { children } = directory;
      for (let index = directory.depth < deepest ? children.length - 1 : -1; index >= 0; index--) {
        if (isPlain || this.enters(children[index]!)) reached.push(children[index]!);
      }
    }
    this.context.report.scanned(scanned);
  }

  private list(directory: Directory): void {
    const listed = directory.segments;
    for (let index = typeof listed === 'string' ? 0 : listed.length - 1; index >= 0; index--) {
      const segment = typeof listed === 'string' ? listed : listed[index]!;
      if (!this.plan.filter.mayMatch(segment)) continue;
      this.segments.push(segment);
      this.owners.push(directory);
    }
  }

  /** Whether true listings alone lead from the top to this one. */
  private reaches(directory: Directory): boolean {
    const { top, deepest, filter } = this.plan;
    for (let at: Directory | undefined = directory; at?.cached && at.trueAt > this.context.since; at = at.parent) {
      if (at === top) return directory.depth <= deepest;
      if (filter.excludes(at.name) || this.boundaryNames?.has(at.name)) break;
    }
    return false;
  }

  private coversAll(top: Directory, digest: Digest): boolean {
    const { deepest, rules } = this.plan;
    if (digest.deepest > deepest) return false;
    return this.isPlain || (!rules.exclude?.length && !this.aboveBoundaries.has(this.trail.pathOf(top)));
  }

  private sift({ signatures, segments, owners }: Digest): void {
    const { filter } = this.plan;
    for (let index = 0, at = 0; index < segments.length; index++, at = entriesStart(signatures, at)) {
      if (!filter.mayMatch(signatures, at)) continue;
      this.segments.push(segments[index]!);
      this.owners.push(owners[index]!);
    }
    this.segments.reverse();
    this.owners.reverse();
  }

  private enters(directory: Directory): boolean {
    const { plan } = this;
    if (plan.filter.excludes(directory.name)) return false;
    if (!this.boundaryNames?.has(directory.name) || !plan.boundaries.has(this.trail.pathOf(directory))) return true;
    plan.onBoundary(this.trail.pathOf(directory), plan.deepest - directory.depth);
    return false;
  }

  private startReads(): void {
    const { unread, reads } = this;
    for (let room = this.context.pool.size + 1 - reads.size; room > 0 && unread.length > 0; room--) {
      const read: Promise<void> = this.read(Math.ceil(unread.length / room))
        .catch((error: unknown) => void (this.failure = { error }))
        .finally(() => reads.delete(read));
      reads.add(read);
    }
  }

  /** Takes up to `most` unread directories. Each brings along those below it whose stamps will need checking too. */
  private takeTargets(most: number): { directories: Directory[]; isWanted: boolean[] } {
    const { since } = this.context;
    const { filter, deepest } = this.plan;
    const directories: Directory[] = [];
    const isWanted: boolean[] = [];
    for (let taken = 0; taken < most && directories.length < this.targetsPerRead; taken++) {
      const wanted = this.unread.pop()!;
      // Another walk may have read it meanwhile.
      if (wanted.trueAt > since) {
        this.reached.push(wanted);
        continue;
      }
      for (const left = [wanted]; left.length > 0 && directories.length < this.targetsPerRead;) {
        const directory = left.pop()!;
        directories.push(directory);
        isWanted.push(directory === wanted);
        if (!directory.stamp || directory.depth >= deepest) continue;
        for (const child of directory.children) {
          const stops = filter.excludes(child.name) || this.boundaryNames?.has(child.name);
          if (child.stamp && child.trueAt <= since && !stops) left.push(child);
        }
      }
    }
    return { directories, isWanted };
  }

  private async read(most: number): Promise<void> {
    const { cache, owner, report } = this.context;
    const { mount, rules, deepest, start } = this.plan;
    const { directories, isWanted } = this.takeTargets(most);
    if (directories.length === 0) return;
    const outcomes = await cache.read({ directories, mount, owner, rules, deepest });
    owner.signal.throwIfAborted();
    if (outcomes.length < directories.length) this.targetsPerRead = outcomes.length + 2;
    else if (outcomes.length >= this.targetsPerRead) this.targetsPerRead = Math.min(2 * outcomes.length, MOST_TARGETS);
    directories.forEach((directory, index) => {
      if (!isWanted[index]) return;
      const outcome = outcomes[index];
      if (outcome === undefined) this.unread.push(directory);
      else if (typeof outcome !== 'string') this.reached.push(outcome);
      else if (!isGone(outcome)) report.skip('unreadable', shownPath(start, this.trail.pathOf(directory)));
    });
  }
}
