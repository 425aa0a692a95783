import type { Segment } from '../names/segment';
import { joinPath, type BytePath } from '../paths/byte-path';
import { NO_WATCH } from '../sys/inotify';
import type { Digest } from './digest';

export const NEVER = 0;
/** The largest small integer, so that a directory's times need no boxed numbers. */
export const ALWAYS = 2 ** 30 - 1;
export const NO_CHILDREN: readonly Directory[] = [];
export const NO_SEGMENTS: readonly Segment[] = [];

/** A directory and its last listing. Listings are replaced whole, so a paused walk never sees half of one. */
export class Directory {
  /** Most directories have one segment, which is held without an array. */
  segments: Segment | readonly Segment[] = NO_SEGMENTS;
  children = NO_CHILDREN;
  count = 0;
  /** The cache's clock when the listing was last known to be true. Its watch, while silent, makes that "always". */
  trueAt = NEVER;
  /** The cache's clock when the listing was asked for. */
  readAt = NEVER;
  watch = NO_WATCH;
  /** Stands for the directory's times, where no watch vouches for the listing. */
  stamp: number | undefined = undefined;
  /** The digest that it was last made part of. */
  digest: Digest | undefined = undefined;
  readonly depth: number;

  /** Without a parent, `name` is the whole real path. One that is not `cached` belongs to the walks that hold it. */
  constructor(
    readonly parent: Directory | undefined,
    readonly name: BytePath,
    public inode: number,
    public cached: boolean,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
  }
}

/** Spells directories' paths. It remembers the last one's ancestors, which the next one mostly shares. */
export class PathTrail {
  private readonly directories: Directory[] = [];
  private readonly paths: BytePath[] = [];

  pathOf(directory: Directory): BytePath {
    const { directories, paths } = this;
    while (directories.length <= directory.depth) {
      directories.push(NOWHERE);
      paths.push('');
    }
    let depth = directory.depth + 1;
    for (let at: Directory | undefined = directory; at && directories[at.depth] !== at; at = at.parent) {
      directories[(depth = at.depth)] = at;
    }
    for (; depth <= directory.depth; depth++) {
      const { name } = directories[depth]!;
      paths[depth] = depth === 0 ? name : joinPath(paths[depth - 1]!, name);
    }
    return paths[directory.depth]!;
  }
}

const NOWHERE = new Directory(undefined, '', 0, false);
