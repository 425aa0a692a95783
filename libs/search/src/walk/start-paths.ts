import type { HostQuery, Scope } from '@fleetfind/contracts';
import { Glob } from '../names/glob';
import { NameFilter } from '../names/name-filter';
import { ENTRY_TYPES, namesOf, type EntryType } from '../names/segment';
import {
  baseName,
  isWithin,
  joinPath,
  namesBelow,
  namesIn,
  rebase,
  tidyPath,
  toBytePath,
  toText,
  type BytePath,
} from '../paths/byte-path';
import { isGone } from '../sys/directory-cursor';
import { shownPath, type Place, type Resolution } from '../workers/jobs';
import { resolvePaths } from './resolve-paths';
import { mayEnter, type Start, type WalkContext } from './walk-context';
import { StartsWalk, type Selection } from './walk-starts';

const MOST_MATCHES = 100_000;
const ANY_DEPTH = '**';
const IS_GLOB = /[*?[\\]/;
const ALL_TYPES = Object.values(ENTRY_TYPES);

export interface StartPaths {
  starts: Start[];
  /** Of the query's `paths`, those that name nothing, and those that reach beyond what may be searched. */
  missing: string[];
  outside: string[];
}

/** Turns one of a query's paths into the places to walk. What lies outside the roots never affects the answer. */
class PathExpansion {
  readonly starts: Start[] = [];
  isOutside = false;

  constructor(
    private readonly context: WalkContext,
    private readonly scope: Scope,
    private readonly filter: NameFilter,
  ) {}

  async expand(pattern: BytePath): Promise<void> {
    let paths: BytePath[] = ['/'];
    const names = namesIn(pattern);
    while (names.at(-1) === ANY_DEPTH) names.pop();
    for (const [index, name] of names.entries()) {
      paths = IS_GLOB.test(name)
        ? await this.match(paths, name, index === names.length - 1)
        : paths.map((path) => joinPath(path, name));
      if (paths.length > MOST_MATCHES) this.context.report.skip('too-large', pattern);
      paths = paths.slice(0, MOST_MATCHES);
    }
    const above: [BytePath, Place][] = [];
    for (const { path, realPath } of await this.admit(paths, this.starts)) {
      for (const allowed of this.allowedBelow(path, realPath)) above.push([path, allowed]);
    }
    for (const [asked, { path }] of above) {
      const between = namesBelow(asked, path);
      if (!between.some((name) => this.filter.excludes(name))) await this.admit([path], this.starts, between.length);
    }
  }

  /** Every allowed place. A root that this host lacks is no gap. */
  async everything(): Promise<void> {
    const { policy, report } = this.context;
    const places = policy.startsBelow('/', this.scope).map(({ path }) => path);
    // A root inside another may lie on a network mount that the outer walk does not enter.
    const remote = policy.roots.filter(({ realPath }) => this.context.cache.mounts.mountOf(realPath).kind === 'remote');
    const inner = remote.filter(({ realPath }) => policy.allows(realPath, this.scope)).map(({ path }) => path);
    this.isOutside = places.length === 0 && this.scope.paths !== undefined && policy.roots.length > 0;
    await this.admit([...new Set([...places, ...inner])], this.starts);
    for (const root of policy.rootPaths) {
      if (policy.roots.some(({ path }) => path === root) || this.scope.paths) continue;
      const [found] = await resolvePaths(this.context, [root]);
      if (found?.mountPath) report.skip('mount', root);
      else report.skip(found?.error && isGone(found.error) ? 'missing' : 'unreadable', root);
    }
  }

  /** Adds those of the paths that may be searched to `starts`, and returns those that lie outside. */
  private async admit(paths: BytePath[], starts: Start[], depth = 0): Promise<Place[]> {
    const { policy, report } = this.context;
    const resolutions = await resolvePaths(this.context, paths);
    const outside: Place[] = [];
    paths.forEach((path, index) => {
      const { realPath, type, inode, error, mountPath } = resolutions[index]!;
      if (!this.isAllowed(resolutions[index]!)) {
        // A root that does not exist is simply missing.
        const isAbsentRoot =
          error &&
          isGone(error) &&
          policy.rootPaths.some((root) => isWithin(path, root) && !policy.roots.some((known) => known.path === root));
        if (isAbsentRoot && !this.scope.paths) return;
        this.isOutside = true;
        outside.push({ path, realPath });
      } else if (!error || !isGone(error)) {
        if (mountPath || !mayEnter(this.context, realPath)) report.skip('mount', path);
        else if (type === undefined || inode === undefined) report.skip('unreadable', path);
        else starts.push({ path, realPath, type, inode, depth });
      }
    });
    return outside;
  }

  private isAllowed({ realPath }: Resolution): boolean {
    // After an error, the rest of a link's target is still as it was written.
    return !namesIn(realPath).includes('..') && this.context.policy.allows(realPath, this.scope);
  }

  /** The allowed places below a path that is itself outside, each spelled as a path below it. */
  private allowedBelow(path: BytePath, realPath: BytePath): Place[] {
    const { policy } = this.context;
    const spelled = policy.startsBelow(path, this.scope).filter((place) => isWithin(place.path, path));
    const linked = policy
      .startsBelow(realPath, this.scope)
      .filter(
        (place) => isWithin(place.realPath, realPath) && !spelled.some((other) => other.realPath === place.realPath),
      )
      .map((place) => ({ path: rebase(place.realPath, realPath, path), realPath: place.realPath }));
    return [...spelled, ...linked].filter((place) => place.path !== path);
  }

  /** A name that only looks like a glob, such as `[old]`, also matches itself. `**` stands for any directories. */
  private async match(directories: BytePath[], name: BytePath, isLast: boolean): Promise<BytePath[]> {
    const starts: Start[] = [];
    const matches = new Set<BytePath>(name === ANY_DEPTH ? directories : []);
    const glob = new Glob(toText(name), true);
    for (const { path, realPath } of await this.admit(directories, starts)) {
      for (const allowed of this.allowedBelow(path, realPath)) {
        const [next = ''] = namesBelow(path, allowed.path);
        if (name === ANY_DEPTH)
          for (const found of await this.match([joinPath(path, next)], name, false)) matches.add(found);
        else if (next === name || glob.matches(next)) matches.add(joinPath(path, next));
      }
    }
    const types: EntryType[] = isLast ? ALL_TYPES : [ENTRY_TYPES.directory, ENTRY_TYPES.symlink];
    const selection: Selection =
      name === ANY_DEPTH
        ? { types: [ENTRY_TYPES.directory] }
        : { types, names: [toText(name), toText(name).replace(/[*?[\\]/g, '\\$&')], caseSensitive: true, maxDepth: 1 };
    const listed = starts.filter(({ type }) => type === ENTRY_TYPES.directory);
    for await (const { batch } of new StartsWalk(this.context, listed, { ...selection, namesOnly: true }).batches()) {
      batch.entries.forEach((entries, group) => {
        const directory = shownPath(batch.starts[group]!, batch.directories[group]!);
        for (const entry of namesOf(entries)) matches.add(joinPath(directory, entry));
      });
      if (matches.size > MOST_MATCHES) break;
    }
    return [...matches].sort();
  }
}

export async function findStartPaths(context: WalkContext, query: HostQuery, scope: Scope): Promise<StartPaths> {
  const filter = new NameFilter(query, ALL_TYPES);
  const found: StartPaths = { starts: [], missing: [], outside: [] };
  const starts = new Map<BytePath, Start>();
  for (const asked of query.paths ?? [undefined]) {
    let hasGap = false;
    const skip: WalkContext['report']['skip'] = (reason, path) => {
      hasGap = true;
      context.report.skip(reason, path);
    };
    const expansion = new PathExpansion({ ...context, report: { scanned: () => {}, skip } }, scope, filter);
    await (asked === undefined ? expansion.everything() : expansion.expand(tidyPath(toBytePath(asked))));
    if (expansion.isOutside) found.outside.push(asked ?? '/');
    else if (asked !== undefined && !hasGap && expansion.starts.length === 0) found.missing.push(asked);
    for (const start of expansion.starts) {
      const rival = starts.get(start.realPath);
      // Of several names for one file, one that passes the name filter counts.
      const isHit = ({ path, type }: Start): boolean =>
        type === ENTRY_TYPES.directory || filter.accepts(type, baseName(path));
      if (!rival || start.depth < rival.depth || !isHit(rival)) starts.set(start.realPath, start);
    }
  }
  return { ...found, starts: [...starts.values()] };
}
