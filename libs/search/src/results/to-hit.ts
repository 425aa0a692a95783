import type { FileKind, Hit, HitDetails } from '@fleetfind/contracts';
import type { EntryType } from '../names/segment';
import { fileBytesOf, toText, type BytePath } from '../paths/byte-path';
import { nameOfAccount } from '../sys/accounts';
import { typeOfMode, type FileStatus } from '../sys/directory-cursor';
import { PERMISSION_BITS } from './metadata-filter';

const KINDS: Record<EntryType, FileKind> = { f: 'file', d: 'directory', l: 'symlink', o: 'other' };
/** The range of a Date. Worker threads import no values from the contracts, whose schemas are slow to load. */
const LATEST_MS = 8.64e15;

export function wholeMs(ms: number): number {
  return Math.max(-LATEST_MS, Math.min(LATEST_MS, Math.floor(ms)));
}

export function toHit(path: BytePath, status: FileStatus, details?: HitDetails): Hit {
  const file = toText(path);
  const hit: Hit = [
    file,
    KINDS[typeOfMode(status.mode)],
    status.size,
    wholeMs(status.mtimeMs),
    wholeMs(status.ctimeMs),
    nameOfAccount('passwd', status.uid),
    nameOfAccount('group', status.gid),
    status.mode & PERMISSION_BITS,
  ];
  const fileBytes = file.includes('\ufffd') ? fileBytesOf(path) : undefined;
  if (fileBytes) hit.push({ ...details, fileBytes });
  else if (details) hit.push(details);
  return hit;
}
