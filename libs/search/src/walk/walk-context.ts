import type { SkipReason } from '@fleetfind/contracts';
import type { AccessPolicy } from '../access/access-policy';
import type { Directory } from '../cache/directory';
import type { ListingCache } from '../cache/listing-cache';
import type { EntryType } from '../names/segment';
import { isWithin, type BytePath } from '../paths/byte-path';
import type { Mount } from '../sys/mount-table';
import type { EntryBatch, Place } from '../workers/entry-batch';
import type { JobOwner, WorkerPool } from '../workers/worker-pool';

/** What all searches of one engine share. */
export interface EngineParts {
  pool: WorkerPool;
  cache: ListingCache;
  policy: AccessPolicy;
}

/** Hears what a walk covered and what it could not. */
export interface WalkReport {
  scanned(count: number): void;
  skip(reason: SkipReason, path: BytePath): void;
}

export const NO_REPORT: WalkReport = { scanned: () => {}, skip: () => {} };

export interface WalkContext extends EngineParts {
  owner: JobOwner;
  report: WalkReport;
  /** From `cache.catchUp()`: listings must have been true after this. */
  since: number;
}

export interface Start extends Place {
  type: EntryType;
  inode: number;
  /** How far it lies below the path that was asked for. */
  depth: number;
}

export interface MountBatch {
  mount: Mount;
  batch: EntryBatch;
  /** The cache's directories for the batch's, where it came from their listings. */
  owners?: Directory[];
}

export function beginWalk(parts: EngineParts, owner: JobOwner, report: WalkReport): WalkContext {
  return { ...parts, owner, report, since: parts.cache.catchUp() };
}

/** Network mounts are entered only inside a root that itself lies on them. */
export function mayEnter({ cache, policy }: EngineParts, realPath: BytePath): boolean {
  const mount = cache.mounts.mountOf(realPath);
  if (mount.kind !== 'remote') return mount.kind !== 'virtual';
  return policy.roots.some((root) => isWithin(realPath, root.realPath) && isWithin(root.realPath, mount.path));
}
