import { FleetfindError } from '@fleetfind/contracts';
import { lstatSync, type Stats } from 'node:fs';
import { lstat, readdir } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import { pause, type Reader } from '../access/open-file';
import { identityOf } from '../access/secret-links';
import { TextFile } from '../content/reading/text-file';
import { reportRefusal } from '../content/report-refusal';
import { withMatcher } from '../content/with-matcher';
import { joinPath, parentOf, toBuffer, type BytePath } from '../paths/byte-path';
import type { Candidate, SearchRun } from '../search-run';
import { FollowedFile, type Following } from './followed-file';
import { isCopyOf, isGenerationOf } from './rotation';

const POLL_MS = 80;
/** A file or directory that has been quiet for long is looked at less often, once there are many. */
const ALWAYS_POLLED = 200;
const QUIET_MS = 60_000;
const QUIET_POLL_EVERY = 10;
const WALK_EVERY_MS = 1_000;
/** The share of the time that walks may take. */
const WALK_SHARE = { atRest: 0.02, afterChange: 0.3 };
/** How long a writer may stay silent and still be heard in a file that was renamed away, or deleted. */
const RENAMED_PATIENCE_MS = 300_000;
const DELETED_PATIENCE_MS = 5_000;
/** Each takes a descriptor, of which CentOS 7 gives a process 4,096. */
const MOST_FILES = 1_000;
/** File times lag behind the clock by up to a timer tick. */
const CLOCK_SLACK_MS = 10;

interface Sighting {
  place: Candidate;
  stats: Stats;
}

/** A file that is not held open may have passed its inode on to a new one. */
const stampOf = (stats: Stats): string => `${identityOf(stats)}:${Math.min(stats.birthtimeMs, stats.mtimeMs)}`;

/** Polls, which works on every file system, and costs no more while logs are busy. */
class Follower {
  private readonly reader: Reader;
  /** By inode, oldest first, so that a rotated file's last lines come before its successor's first. */
  private readonly files = new Map<string, FollowedFile>();
  /** Secrets, archives and copies that the last walk found. */
  private passedOver = new Set<string>();
  private directories = new Map<BytePath, number | undefined>();
  private lastWalk = { startedMs: 0, endedMs: 0 };

  constructor(private readonly following: Following) {
    this.reader = { ...following.run, startedMs: Date.now() };
  }

  async follow(): Promise<never> {
    const { run } = this.following;
    try {
      await this.walk();
      await delay(CLOCK_SLACK_MS);
      run.markFollowing();
      for (let round = 1, hasChanged = true; ; round++) {
        await delay(POLL_MS, undefined, { signal: run.signal });
        const includesQuiet = round % QUIET_POLL_EVERY === 0 || this.files.size <= ALWAYS_POLLED;
        await this.readFiles(includesQuiet);
        if (includesQuiet) hasChanged = (await this.haveDirectoriesChanged()) || hasChanged;
        const { startedMs, endedMs } = this.lastWalk;
        const took = endedMs - startedMs;
        const wait = hasChanged ? took / WALK_SHARE.afterChange : WALK_EVERY_MS + took / WALK_SHARE.atRest;
        if (Date.now() - endedMs < wait) continue;
        hasChanged = false;
        await this.walk();
        await this.readFiles(true);
      }
    } finally {
      for (const { text } of this.files.values()) text.file.close();
    }
  }

  private async readFiles(includesQuiet: boolean): Promise<void> {
    const quietBefore = includesQuiet ? 0 : Date.now() - QUIET_MS;
    for (const [identity, file] of this.files) {
      if (file.text.file.stats.mtimeMs < quietBefore) continue;
      try {
        await file.catchUp();
      } catch (error) {
        reportRefusal(this.following.run, file.place.path, error);
        this.passedOver.add(stampOf(file.text.file.stats));
        file.text.file.close();
        this.files.delete(identity);
      }
    }
  }

  private async haveDirectoriesChanged(): Promise<boolean> {
    let hasChanged = false;
    for (const [directory, known] of this.directories) {
      const mtimeMs = (await this.statOf(directory))?.mtimeMs;
      hasChanged ||= mtimeMs !== known;
      this.directories.set(directory, mtimeMs);
    }
    return hasChanged;
  }

  private async walk(): Promise<void> {
    const startedMs = Date.now();
    const sightings: Sighting[] = [];
    for await (const candidates of this.following.run.candidates()) {
      for (const place of candidates) await this.sight(place, sightings);
      if (sightings.length > 10 * MOST_FILES) throw tooManyFiles();
    }
    const isFirst = this.lastWalk.startedMs === 0;
    if (!isFirst) await this.reader.policy.secretSymlinks.update();
    const present = new Set(sightings.map(({ stats }) => identityOf(stats)));
    if (!isFirst) sightings.unshift(...(await this.generationsInBetween(sightings)));
    const knownBefore = this.passedOver;
    this.passedOver = new Set();
    for (const sighting of sightings.sort((a, b) => a.stats.mtimeMs - b.stats.mtimeMs)) {
      if (knownBefore.has(stampOf(sighting.stats))) this.passedOver.add(stampOf(sighting.stats));
      else if (!this.files.has(identityOf(sighting.stats))) await this.adopt(sighting, isFirst, startedMs);
    }
    for (const [identity, file] of this.files) if (!present.has(identity)) await this.retireIfQuiet(identity, file);
    const directories = [...this.files.values(), ...sightings].map(({ place }) => parentOf(place.realPath));
    this.directories = new Map(directories.map((directory) => [directory, this.directories.get(directory)]));
    this.lastWalk = { startedMs, endedMs: Date.now() };
  }

  /** Files that took a followed name and were rotated away again, all between two walks. */
  private async generationsInBetween(sightings: Sighting[]): Promise<Sighting[]> {
    const found: Sighting[] = [];
    const inPlace = new Set(
      sightings.filter(({ stats }) => this.files.has(identityOf(stats))).map(({ place }) => place.realPath),
    );
    const logs = new Map([...this.files.values()].map(({ place }) => [place.path, place]));
    for (const log of [...logs.values()].filter(({ realPath }) => !inPlace.has(realPath))) {
      const directory = parentOf(log.realPath);
      const paths = (await readdir(toBuffer(directory), 'latin1').catch(() => [])).map((name) =>
        joinPath(directory, name),
      );
      for (const realPath of paths.filter((path) => isGenerationOf(path, log.realPath))) {
        if (this.reader.policy.allows(realPath, this.reader.scope))
          await this.sight({ path: log.path, realPath }, found);
      }
    }
    // An older one may have been followed and let go.
    return found.filter(({ stats }) => this.isNew(stats) && stats.mtimeMs > Date.now() - RENAMED_PATIENCE_MS / 2);
  }

  private isNew({ birthtimeMs, mtimeMs }: Stats): boolean {
    return Math.min(birthtimeMs || Infinity, mtimeMs) >= this.reader.startedMs;
  }

  private async adopt({ place, stats }: Sighting, isFirst: boolean, walkedMs: number): Promise<void> {
    const { run } = this.following;
    let text: TextFile | undefined;
    try {
      // A secret may have been linked here since the follow began.
      text = await TextFile.open({ ...this.reader, startedMs: walkedMs }, place, run.query.content?.encoding);
      const opened = text;
      // Rotated since it was sighted: the next walk finds both files, and in their order.
      if (!isFirst && identityOf(text.file.stats) !== identityOf(stats)) return text.file.close();
      const others = isFirst ? [] : [...this.files.values()];
      const mayBeCopy = others.some((other) => isCopyOf(place.realPath, opened, other));
      if (text.compression || (mayBeCopy && text.signature)) this.passedOver.add(stampOf(text.file.stats));
      if (text.compression || mayBeCopy || this.files.has(identityOf(text.file.stats))) return text.file.close();
      if (this.files.size >= MOST_FILES) throw tooManyFiles();
      const file = new FollowedFile(this.following, place, text);
      const isSuccessor = others.some((other) => other.place.path === place.path);
      if (isFirst) await file.skipOld();
      else if (!isSuccessor && !this.isNew(text.file.stats)) await file.skipOld(this.reader.startedMs);
      this.files.set(identityOf(text.file.stats), file);
    } catch (error) {
      text?.file.close();
      reportRefusal(run, place.path, error);
      // A file may be unreadable only until rotation has set its owner.
      if ((error as FleetfindError).code === 'secret') this.passedOver.add(stampOf(stats));
    }
  }

  private async retireIfQuiet(identity: string, file: FollowedFile): Promise<void> {
    const { stats } = file.text.file;
    if (Date.now() - file.changedMs < (stats.nlink === 0 ? DELETED_PATIENCE_MS : RENAMED_PATIENCE_MS)) return;
    await file.finish();
    file.text.file.close();
    this.files.delete(identity);
  }

  private async sight(place: Candidate, into: Sighting[]): Promise<void> {
    const stats = await this.statOf(place.realPath);
    if (stats?.isFile()) into.push({ place, stats });
  }

  private async statOf(realPath: BytePath): Promise<Stats | undefined> {
    await pause();
    try {
      return this.reader.policy.view.isRemote(realPath)
        ? await lstat(toBuffer(realPath))
        : lstatSync(toBuffer(realPath));
    } catch {
      return undefined;
    }
  }
}

function tooManyFiles(): FleetfindError {
  const message = `At most ${MOST_FILES} files can be followed on a host. Narrow the search with paths, names or modifiedAfter.`;
  return new FleetfindError(400, 'too-many-files', message);
}

/** As `tail -F` piped to grep, until the run's signal aborts. */
export function followFiles(run: SearchRun): Promise<void> {
  return withMatcher(run, (matcher) => new Follower({ run, matcher, reported: new Map() }).follow());
}
