import { lstatSync, readdirSync, readlinkSync, realpathSync, type Dirent, type Stats } from 'node:fs';
import { ENTRY_TYPES, type EntryType } from '../names/segment';
import { joinPath, toBuffer, type BytePath } from '../paths/byte-path';
import { codeOf, isGone, UNKNOWN_INODE, type DirectoryCursor, type EntryVisitor } from './directory-cursor';

function typeOf(entry: Dirent<Buffer>): EntryType {
  if (entry.isFile()) return ENTRY_TYPES.file;
  if (entry.isDirectory()) return ENTRY_TYPES.directory;
  return entry.isSymbolicLink() ? ENTRY_TYPES.symlink : ENTRY_TYPES.other;
}

function attempt(action: () => string | undefined | void): string | undefined {
  try {
    return action() ?? undefined;
  } catch (error) {
    return codeOf(error);
  }
}

/** Node's own calls take whole paths, so this checks that a directory's path holds no link, before and after use. */
export class PortableCursor implements DirectoryCursor {
  readonly fd = undefined;
  status: Stats = lstatSync('/');
  private path: BytePath = '/';
  private statted: BytePath = '/';

  inode(): number {
    return ((this.status.ino % 2 ** 32) ^ Math.imul(this.status.dev, 0x9e3779b1)) | 0;
  }

  exactInode(): string {
    const { dev, ino } = this.status;
    if (Number.isSafeInteger(ino)) return `${dev}:${ino}`;
    return `${dev}:${lstatSync(toBuffer(this.statted), { bigint: true, throwIfNoEntry: false })?.ino}`;
  }

  enter(path: BytePath, purpose: 'list' | 'stat'): string | undefined {
    this.path = path;
    return this.checkPath() ?? (purpose === 'list' ? this.stat('.') : undefined);
  }

  list(visit: EntryVisitor, proceed: () => boolean): string | undefined {
    return attempt(() => {
      const entries = this.readEntries();
      const error = this.checkPath();
      if (error) return error;
      for (const [name, type] of entries) {
        if (!proceed()) return 'ECANCELED';
        visit(type, toBuffer(`${name.toString('latin1')}\0`), 0, UNKNOWN_INODE);
      }
      return undefined;
    });
  }

  stat(bytes: BytePath, start = 0, end = bytes.length): string | undefined {
    return this.peek(this.path, bytes, start, end);
  }

  peek(directory: BytePath, bytes = '', start = 0, end = bytes.length): string | undefined {
    const path = bytes ? joinPath(directory, bytes.slice(start, end)) : directory;
    this.statted = path;
    return attempt(() => void (this.status = lstatSync(toBuffer(path))));
  }

  readLink(name: BytePath): BytePath | undefined {
    let target: BytePath | undefined;
    attempt(() => void (target = readlinkSync(toBuffer(joinPath(this.path, name)), 'latin1')));
    return target;
  }

  release(): void {
    this.path = '/';
  }

  private checkPath(): string | undefined {
    return attempt(() => (realpathSync.native(toBuffer(this.path), 'latin1') === this.path ? undefined : 'EPERM'));
  }

  private readEntries(): [Buffer, EntryType | undefined][] {
    const path = toBuffer(this.path);
    try {
      return readdirSync(path, { encoding: 'buffer', withFileTypes: true }).map((entry) => [entry.name, typeOf(entry)]);
    } catch (error) {
      // Where the file system gives no types, Node looks them up, and one vanished entry fails the whole listing.
      if (!isGone(codeOf(error))) throw error;
      return readdirSync(path, 'buffer').map((name) => [name, undefined]);
    }
  }
}
