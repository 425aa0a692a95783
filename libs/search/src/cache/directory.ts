import type { Segment } from '../names/segment';
import { joinPath, type BytePath } from '../paths/byte-path';
import { NO_WATCH } from '../sys/inotify';

export const NEVER = 0;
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

  path(): BytePath {
    if (!this.parent) return this.name;
    let { name: path, parent } = this as Directory & { parent: Directory };
    for (; parent.parent; parent = parent.parent) path = `${parent.name}/${path}`;
    return joinPath(parent.name, path);
  }
}
