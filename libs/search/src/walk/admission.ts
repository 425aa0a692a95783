import type { Scope, SkipReason } from '@fleetfind/contracts';
import type { NameFilter } from '../names/name-filter';
import { isWithin, namesBelow, namesIn, rebase, tidyPath, toBytePath, type BytePath } from '../paths/byte-path';
import { isGone } from '../sys/directory-cursor';
import type { Resolution } from '../workers/jobs';
import { resolvePaths } from './resolve-paths';
import { mayEnter, type Start, type WalkContext } from './walk-context';

/** An allowed place below a path that is itself outside, and the names that lead from the one to the other. */
export interface Descent {
  from: BytePath;
  names: BytePath[];
  to: BytePath;
}

/** Checks paths against the roots and a scope. Whatever lies outside them, the answer is the same. */
export class Admission {
  reachesOutside = false;
  /** Something allowed could not be looked at, so finding nothing does not mean that nothing is there. */
  hasGap = false;
  readonly context: WalkContext;

  constructor(
    context: WalkContext,
    private readonly scope: Scope,
  ) {
    const skip = (reason: SkipReason, path: BytePath): void => {
      this.hasGap = true;
      context.report.skip(reason, path);
    };
    this.context = { ...context, report: { scanned: () => {}, skip } };
  }

  /** Every allowed place. A root that this host lacks is no gap. */
  async everything(): Promise<Start[]> {
    const { policy, cache, report } = this.context;
    const outermost = policy.startsBelow('/', this.scope);
    // A root inside another may lie on a network mount that the outer walk does not enter.
    const remote = policy.roots.filter(
      ({ realPath }) => cache.mounts.mountOf(realPath).kind === 'remote' && policy.allows(realPath, this.scope),
    );
    const unresolved = this.unresolvedPlaces();
    for (const [index, found] of (await resolvePaths(this.context, unresolved)).entries()) {
      report.skip(obstacleIn(found) ?? 'missing', unresolved[index]!);
    }
    this.reachesOutside = outermost.length + unresolved.length === 0;
    return (await this.admit([...new Set([...outermost, ...remote].map(({ path }) => path))])).starts;
  }

  /** A path above the roots, such as `/`, stands for the allowed places below it. */
  async startsFor(paths: BytePath[], filter: NameFilter): Promise<Start[]> {
    const { starts, descents } = await this.admit(paths);
    for (const { names, to } of descents) {
      if (names.some((name) => filter.excludes(name))) continue;
      for (const start of (await this.admit([to])).starts) starts.push({ ...start, depth: names.length });
    }
    return starts;
  }

  async admit(paths: BytePath[]): Promise<{ starts: Start[]; descents: Descent[] }> {
    const { policy, report } = this.context;
    const unresolved = this.unresolvedPlaces();
    const starts: Start[] = [];
    const descents: Descent[] = [];
    for (const [index, found] of (await resolvePaths(this.context, paths)).entries()) {
      const path = paths[index]!;
      const { realPath, type, inode } = found;
      // After an error, the rest of a link's target is still as it was written.
      const isAllowed = !namesIn(realPath).includes('..') && policy.allows(realPath, this.scope);
      const isInUnresolvedRoot = !type && unresolved.some((place) => isWithin(path, place));
      if (!isAllowed && !isInUnresolvedRoot) {
        this.reachesOutside = true;
        descents.push(...this.descentsFrom(path, realPath));
        continue;
      }
      const obstacle = obstacleIn(found) ?? (mayEnter(this.context, realPath) ? undefined : 'mount');
      if (obstacle) report.skip(obstacle, path);
      else if (type && inode !== undefined) starts.push({ path, realPath, type, inode, depth: 0 });
    }
    return { starts, descents };
  }

  /** The scope's share of the roots that are absent, unreadable or hung, as they are spelled. */
  private unresolvedPlaces(): BytePath[] {
    const { rootPaths, roots } = this.context.policy;
    const inScope = this.scope.paths?.map((path) => tidyPath(toBytePath(path))) ?? ['/'];
    return rootPaths
      .filter((root) => !roots.some(({ path }) => path === root))
      .flatMap((root) =>
        inScope.some((path) => isWithin(root, path)) ? [root] : inScope.filter((path) => isWithin(path, root)),
      );
  }

  private descentsFrom(from: BytePath, realPath: BytePath): Descent[] {
    const { policy } = this.context;
    const spelled = policy.startsBelow(from, this.scope).filter((place) => isWithin(place.path, from));
    const linked = policy
      .startsBelow(realPath, this.scope)
      .filter(
        (place) => isWithin(place.realPath, realPath) && spelled.every((other) => other.realPath !== place.realPath),
      );
    return [...spelled.map(({ path }) => path), ...linked.map((place) => rebase(place.realPath, realPath, from))]
      .filter((to) => to !== from)
      .map((to) => ({ from, names: namesBelow(from, to), to }));
  }
}

function obstacleIn({ mountPath, error }: Resolution): SkipReason | undefined {
  if (mountPath) return 'mount';
  return error && !isGone(error) ? 'unreadable' : undefined;
}
