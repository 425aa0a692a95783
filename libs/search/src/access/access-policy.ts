import { FleetfindError, type Scope } from '@fleetfind/contracts';
import { realpath } from 'node:fs/promises';
import { posix } from 'node:path';
import type { EngineSettings } from '../engine-api';
import { isWithin, toBuffer, toBytePath, type BytePath } from '../paths/byte-path';
import { SecretLinks } from './secret-links';
import { SecretNames } from './secret-names';
import { SecretSymlinks } from './secret-symlinks';

/** A configured path and the place that it leads to. */
export interface Root {
  path: BytePath;
  realPath: BytePath;
}

/** What the walk knows of this host's file systems. */
export interface FileSystemView {
  /** Whether calls on this path may hang, and so must not be made on the main thread. */
  isRemote(realPath: BytePath): boolean;
  /** Resolves links as far as that can be done. With `mountPath`, the way leads onto a mount that is not entered. */
  resolve(path: BytePath, signal: AbortSignal): Promise<{ realPath: BytePath; error?: string; mountPath?: BytePath }>;
  /** The real paths of the regular files in all roots. */
  listFiles(): AsyncIterable<BytePath[]>;
  /** The real paths of the symbolic links in all local roots. */
  listLinks(): AsyncIterable<BytePath[]>;
}

interface Place {
  path: BytePath;
  realPath?: BytePath;
  resolving?: Promise<unknown>;
}

/**
 * How long a path on a hung mount may hold up the others. Its last known place then stands. The time is counted in
 * steps, so that a process which gets little of the processor does not take itself for a hung mount.
 */
const PATIENCE = { steps: 20, stepMs: 100 };

function normalize(path: string): BytePath {
  return toBytePath(posix.resolve(path));
}

function resolvePlace(place: Place): Promise<unknown> {
  if (place.resolving) return place.resolving;
  return (place.resolving = new Promise<void>((goOn) => {
    let steps = 0;
    const stopWaiting = (): void => {
      clearInterval(timer);
      goOn();
    };
    const timer = setInterval(() => ++steps >= PATIENCE.steps && stopWaiting(), PATIENCE.stepMs).unref();
    void realpath(toBuffer(place.path), 'latin1')
      .catch(() => undefined)
      .then((realPath) => Object.assign(place, { realPath, resolving: undefined }))
      .then(stopWaiting);
  }));
}

/** The host's word on what may be listed and read. Every path given to it has its links resolved already. */
export class AccessPolicy {
  private readonly rootPlaces: Place[];
  private readonly privatePlaces: Place[];
  private readonly secretNames: SecretNames;
  private readonly scopePaths = new WeakMap<Scope, BytePath[]>();
  /** Those that existed at the last `refresh`. */
  roots: Root[] = [];
  /** Every root as configured, whether it exists or not. */
  readonly rootPaths: BytePath[];
  readonly secretLinks: SecretLinks;
  readonly secretSymlinks: SecretSymlinks;

  constructor(
    settings: EngineSettings,
    readonly view: FileSystemView,
  ) {
    this.rootPaths = [...new Set(settings.roots.map(normalize))];
    if (this.rootPaths.includes('/')) {
      throw new FleetfindError(
        400,
        'bad-root',
        '"/" cannot be a root. Name the directories to search, such as /etc and /var/log.',
      );
    }
    this.rootPlaces = this.rootPaths.map((path) => ({ path }));
    this.privatePlaces = settings.privatePaths.map((path) => ({ path: normalize(path) }));
    this.secretLinks = new SecretLinks(this, view);
    this.secretNames = new SecretNames(settings.secrets);
    this.secretSymlinks = new SecretSymlinks(this.secretNames, view);
  }

  /** Call before each task: a root may have appeared, or be a link that now leads elsewhere. */
  async refresh(): Promise<void> {
    await Promise.all([...this.rootPlaces, ...this.privatePlaces].map(resolvePlace));
    this.roots = this.rootPlaces.flatMap(({ path, realPath }) =>
      realPath && realPath !== '/' ? [{ path, realPath }] : [],
    );
  }

  /** Whether the path lies inside a root and inside the scope's paths. */
  allows(realPath: BytePath, scope: Scope): boolean {
    if (!this.roots.some((root) => isWithin(realPath, root.realPath))) return false;
    return this.realScopePaths(scope)?.some((path) => isWithin(realPath, path)) ?? true;
  }

  /** The outermost allowed places at or below a path that is itself not allowed, such as `/` or `/var`. */
  startsBelow(realPath: BytePath, scope: Scope): Root[] {
    const scopePaths = this.realScopePaths(scope) ?? ['/'];
    const starts = this.roots
      .flatMap((root) =>
        scopePaths.flatMap((inScope) => {
          if (isWithin(root.realPath, inScope)) return [root];
          if (!isWithin(inScope, root.realPath)) return [];
          return [{ path: root.path + inScope.slice(root.realPath.length), realPath: inScope }];
        }),
      )
      .filter((start) => isWithin(start.realPath, realPath) || isWithin(start.path, realPath));
    return starts.filter((start, index) =>
      starts.every((other, at) =>
        other.realPath === start.realPath ? at >= index : !isWithin(start.realPath, other.realPath),
      ),
    );
  }

  /** Whether the contents at this path are withheld, going by the path alone. */
  isSecret(path: BytePath): boolean {
    return this.isPrivate(path) || this.secretNames.isSecret(path) || this.secretSymlinks.includes(path);
  }

  /** The path as it was asked for counts too, as its links may lie outside the roots. */
  hidesContents({ path, realPath }: Root): boolean {
    return this.isSecret(realPath) || (path !== realPath && this.isSecret(path));
  }

  /** Whether the host's settings release this file even if its contents look like a secret. */
  isReleased(realPath: BytePath): boolean {
    return this.secretNames.isAllowed(realPath) && !this.isPrivate(realPath);
  }

  get privatePaths(): BytePath[] {
    return this.privatePlaces.map((place) => place.realPath ?? place.path);
  }

  private isPrivate(path: BytePath): boolean {
    return this.privatePlaces.some(
      (place) => isWithin(path, place.path) || isWithin(path, place.realPath ?? place.path),
    );
  }

  /** Only the links that are roots are resolved in a scope: its user may be able to change any other. */
  private realScopePaths(scope: Scope): BytePath[] | undefined {
    if (!scope.paths) return undefined;
    let paths = this.scopePaths.get(scope);
    if (!paths) {
      paths = scope.paths
        .map(normalize)
        .flatMap((path) => [
          ...this.throughRoots(path),
          ...this.roots.filter((root) => isWithin(root.path, path)).map((root) => root.realPath),
        ]);
      this.scopePaths.set(scope, paths);
    }
    return paths;
  }

  private throughRoots(path: BytePath): BytePath[] {
    const roots = this.roots.filter((root) => isWithin(path, root.path));
    return [path, ...roots.map((root) => root.realPath + path.slice(root.path.length))];
  }
}
