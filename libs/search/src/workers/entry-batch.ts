import type { Entries } from '../names/segment';
import type { BytePath } from '../paths/byte-path';

/** A path as it is reported, and where it really is. */
export interface Place {
  path: BytePath;
  realPath: BytePath;
}

/** Picked entries of some directories on one mount. The three lists run in parallel. */
export interface EntryBatch {
  directories: BytePath[];
  entries: Entries[];
  starts: Place[];
}

/** The same on its way to a thread. Two long strings are cloned several times faster than thousands of short ones. */
export interface PackedEntries {
  directories: string;
  entries: string;
  starts: Place[] | Place;
}

/** No path holds a NUL, and no name a slash. */
export function packEntries({ directories, entries, starts }: EntryBatch): PackedEntries {
  const [first] = starts;
  const isOneStart = first && starts.every((start) => start === first);
  return { directories: directories.join('\0'), entries: entries.join('/'), starts: isOneStart ? first : starts };
}

export function unpackEntries(packed: PackedEntries): EntryBatch {
  const { starts } = packed;
  const directories = packed.directories.split('\0');
  return {
    directories,
    entries: packed.entries.split('/'),
    starts: Array.isArray(starts) ? starts : directories.map(() => starts),
  };
}

export function shownPath(start: Place, realPath: BytePath): BytePath {
  return start.path === start.realPath ? realPath : start.path + realPath.slice(start.realPath.length);
}
