import { constants } from 'node:fs';
import { ENTRY_TYPES, type EntryType } from '../names/segment';
import type { BytePath } from '../paths/byte-path';

/** The part of lstat's answer that searches use. Node's Stats has this shape too. */
export interface FileStatus {
  mode: number;
  size: number;
  blocks: number;
  nlink: number;
  uid: number;
  gid: number;
  mtimeMs: number;
  ctimeMs: number;
}

export interface EntryVisitor {
  /** The name runs from `start` to the next NUL. Without a `type`, the file system does not tell it. */
  (type: EntryType | undefined, bytes: Buffer, start: number, inode: number): void;
}

export const UNKNOWN_INODE = 0;

/**
 * Reads directories without ever following a link, so that swapping a directory for one opens nothing elsewhere.
 * Calls block. Those that return a string return an error code, such as ENOENT.
 */
export interface DirectoryCursor {
  /** Filled by the last successful `enter` for listing, `stat` or `peek`. */
  readonly status: FileStatus;
  /** A small number that stands for that file's device and inode. */
  inode(): number;
  /** The same in full, for counting hard links once. */
  exactInode(): string;
  enter(path: BytePath, purpose: 'list' | 'stat'): string | undefined;
  /** The directory entered, where it is held open. */
  readonly fd: number | undefined;
  /** Asks `proceed` between blocks of entries. */
  list(visit: EntryVisitor, proceed: () => boolean): string | undefined;
  /** Of the name between `start` and `end`, in the directory entered. */
  stat(bytes: BytePath, start?: number, end?: number): string | undefined;
  /**
   * Of a directory, or of a name in it, without opening it. It follows links on the way, so its answer may rule
   * something out but must never be shown. Afterwards no directory is entered.
   */
  peek(directory: BytePath, bytes?: BytePath, start?: number, end?: number): string | undefined;
  readLink(name: BytePath): BytePath | undefined;
  release(): void;
}

export function typeOfMode(mode: number): EntryType {
  const format = mode & constants.S_IFMT;
  if (format === constants.S_IFREG) return ENTRY_TYPES.file;
  if (format === constants.S_IFDIR) return ENTRY_TYPES.directory;
  return format === constants.S_IFLNK ? ENTRY_TYPES.symlink : ENTRY_TYPES.other;
}

/** The entry is no longer what its listing said. Like one removed a moment earlier, it is no gap in a search. */
export function isGone(code: string): boolean {
  return code === 'ENOENT' || code === 'ENOTDIR' || code === 'ELOOP';
}

export function codeOf(error: unknown): string {
  const { code } = error as NodeJS.ErrnoException;
  if (code === undefined) throw error;
  return code;
}
