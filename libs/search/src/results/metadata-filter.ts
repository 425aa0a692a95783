import type { EntryType } from '../names/segment';
import type { FileStatus } from '../sys/directory-cursor';

export interface PermTest {
  bits: number;
  match: 'exact' | 'all' | 'any';
}

/** A query's tests on what lstat tells, with accounts as numbers. */
export interface MetadataFilter {
  types: EntryType[];
  minSize?: number;
  maxSize?: number;
  modifiedAfter?: number;
  modifiedBefore?: number;
  changedAfter?: number;
  empty?: boolean;
  uid?: number;
  gid?: number;
  perm?: PermTest;
  notUid?: number;
  notGid?: number;
  notPerm?: PermTest;
}

export const PERMISSION_BITS = 0o7777;

export function testsMetadata({ types: _types, ...tests }: MetadataFilter): boolean {
  return Object.values(tests).some((test) => test !== undefined);
}

function hasPerm(mode: number, { bits, match }: PermTest): boolean {
  if (match === 'exact') return (mode & PERMISSION_BITS) === bits;
  return match === 'all' ? (mode & bits) === bits : bits === 0 || (mode & bits) !== 0;
}

/** Every test but `types` and `empty`. */
export function passes(filter: MetadataFilter, status: FileStatus): boolean {
  const { minSize, maxSize, modifiedAfter, modifiedBefore, changedAfter, uid, gid, perm, notPerm } = filter;
  return (
    (minSize === undefined || status.size >= minSize) &&
    (maxSize === undefined || status.size <= maxSize) &&
    (modifiedAfter === undefined || status.mtimeMs >= modifiedAfter) &&
    (modifiedBefore === undefined || status.mtimeMs < modifiedBefore) &&
    (changedAfter === undefined || status.ctimeMs >= changedAfter) &&
    (uid === undefined || status.uid === uid) &&
    (gid === undefined || status.gid === gid) &&
    (perm === undefined || hasPerm(status.mode, perm)) &&
    status.uid !== filter.notUid &&
    status.gid !== filter.notGid &&
    (notPerm === undefined || !hasPerm(status.mode, notPerm))
  );
}
