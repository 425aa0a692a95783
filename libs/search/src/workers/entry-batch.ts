import { namesOf, type Entries } from '../names/segment';
import { joinPath, type BytePath } from '../paths/byte-path';

/** A path as it is reported, and where it really is. */
export interface Place {
  path: BytePath;
  realPath: BytePath;
}

/** Picked entries of one directory, which a walk from `start` came to. */
export interface EntryGroup {
  start: Place;
  directory: BytePath;
  entries: Entries;
}

/** Groups on one mount, at least one. As two long strings, they cost a thread and the collector least. */
export interface EntryBatch {
  /** Joined by NULs, which no path holds. */
  directories: string;
  /** Joined by slashes, which no name holds. */
  entries: string;
  /** Of each group, or one for all. */
  starts: Place[];
}

export function packBatch(starts: Place[], directories: BytePath[], entries: Entries[]): EntryBatch {
  return { starts, directories: directories.join('\0'), entries: entries.join('/') };
}

export function batchOf(groups: EntryGroup[]): EntryBatch {
  return packBatch(
    groups.map(({ start }) => start),
    groups.map(({ directory }) => directory),
    groups.map(({ entries }) => entries),
  );
}

export function groupsOf({ starts, directories, entries }: EntryBatch): EntryGroup[] {
  const picked = entries.split('/');
  return directories
    .split('\0')
    .map((directory, at) => ({ start: starts[starts.length > 1 ? at : 0]!, directory, entries: picked[at]! }));
}

export function shownPath(start: Place, realPath: BytePath): BytePath {
  return start.path === start.realPath ? realPath : start.path + realPath.slice(start.realPath.length);
}

export function placeOf({ start, directory }: EntryGroup, name: BytePath): Place {
  const realPath = joinPath(directory, name);
  return { path: shownPath(start, realPath), realPath };
}

export function placesIn(group: EntryGroup): Place[] {
  return namesOf(group.entries).map((name) => placeOf(group, name));
}
