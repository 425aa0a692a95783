import { constants } from 'node:fs';
import { getSystemErrorName } from 'node:util';
import { ENTRY_TYPES, type EntryType } from '../names/segment';
import { isWithin, type BytePath } from '../paths/byte-path';
import type { DirectoryCursor, EntryVisitor, FileStatus } from './directory-cursor';
import type { Linux, NativeBuffer } from './linux';

const AT_FDCWD = -100;
const AT_NOFOLLOW_NO_AUTOMOUNT = 0x100 | 0x800;
const O_CLOEXEC = 0x80000;
const O_PATH = 0x200000;
const TO_LIST = constants.O_DIRECTORY | constants.O_NOFOLLOW | O_CLOEXEC;
const TO_PASS = TO_LIST | O_PATH;
const PATH_MAX = 4_096;
const MOST_OPEN = 48;
/** A path is looked up from an open directory at most about this many bytes above its end. */
const PEEK_REACH = 40;
const LONGEST_COPY_BY_LOOP = 36;
const DOT = 0x2e;
const SLASH = 0x2f;
const WORD = 2 ** 32;

/** By `d_type`; 0 is unknown. */
const TYPES: (EntryType | undefined)[] = Array.from({ length: 16 }, (_, type) =>
  type === 0 ? undefined : ({ 4: ENTRY_TYPES.directory, 8: ENTRY_TYPES.file, 10: ENTRY_TYPES.symlink }[type] ?? 'o'),
);

function foldInode(device: number, low: number, high: number): number {
  return low ^ Math.imul(high, 0x85ebca6b) ^ Math.imul(device, 0x9e3779b1);
}

function copyName(text: BytePath, start: number, end: number, target: Buffer, offset: number): void {
  if (end - start > LONGEST_COPY_BY_LOOP) target.write(text.slice(start, end), offset, 'latin1');
  else for (let at = start; at < end; at++) target[offset + at - start] = text.charCodeAt(at);
  target[offset + end - start] = 0;
}

/** Opens one name at a time below directories that it keeps open, so neighbours are cheap and depth has no limit. */
export class LinuxCursor implements DirectoryCursor {
  readonly status: FileStatus = { mode: 0, size: 0, blocks: 0, nlink: 0, uid: 0, gid: 0, mtimeMs: 0, ctimeMs: 0 };
  private readonly open: { path: BytePath; fd: number }[] = [];
  private readonly name: NativeBuffer;
  private readonly path: NativeBuffer;
  private readonly block: NativeBuffer;
  private readonly record: NativeBuffer;
  private readonly words: Int32Array;
  private device = 0;
  /** The directory that `path` leads to from `fd`, in its first `peekedLength` bytes. */
  private peeked: BytePath | undefined;
  private peekedLength = 0;
  fd = -1;

  constructor(private readonly linux: Linux) {
    this.name = linux.allocate(PATH_MAX + 1);
    this.path = linux.allocate(PATH_MAX + 1);
    this.block = linux.allocate(64 * 1024);
    this.record = linux.allocate(256);
    this.words = new Int32Array(this.record.bytes.buffer);
  }

  inode(): number {
    return foldInode(this.words[0]!, this.words[2]!, this.words[3]!);
  }

  exactInode(): string {
    return this.record.bytes.toString('latin1', 0, 16);
  }

  enter(path: BytePath, purpose: 'list' | 'stat'): string | undefined {
    const { open, linux } = this;
    const toList = purpose === 'list';
    this.closeAllButAbove(path, !toList);
    for (let top = open.at(-1); top?.path.length !== path.length; top = open.at(-1)) {
      const start = top ? Math.max(1, top.path.length + Number(top.path !== '/')) : 0;
      const slash = top ? path.indexOf('/', start) : 1;
      const end = slash < 0 ? path.length : slash;
      const flags = toList && end === path.length ? TO_LIST : TO_PASS;
      const fd = linux.call(linux.abi.calls.openat, top?.fd ?? AT_FDCWD, this.pointTo(path, start, end), flags);
      if (fd < 0) return getSystemErrorName(fd);
      open.push({ path: path.slice(0, end), fd });
      if (open.length > MOST_OPEN) this.close(open.shift()!.fd);
    }
    this.fd = open.at(-1)!.fd;
    // Looking up "." also proves the right to search the directory, without which its names lead nowhere.
    const error = toList ? this.stat('.') : undefined;
    this.device = this.words[0]!;
    return error;
  }

  list(visit: EntryVisitor, proceed: () => boolean): string | undefined {
    const { linux, device } = this;
    const { bytes, address } = this.block;
    while (proceed()) {
      const length = linux.call(linux.abi.calls.getdents64, this.fd, address, bytes.length);
      if (length <= 0) return length < 0 ? getSystemErrorName(length) : undefined;
      for (let at = 0; at < length; at += bytes[at + 16]! | (bytes[at + 17]! << 8)) {
        const name = at + 19;
        if (bytes[name] === DOT && (bytes[name + 1] === 0 || (bytes[name + 1] === DOT && bytes[name + 2] === 0)))
          continue;
        visit(TYPES[bytes[at + 18]!], bytes, name, foldInode(device, bytes.readInt32LE(at), bytes.readInt32LE(at + 4)));
      }
    }
    return 'ECANCELED';
  }

  stat(bytes: BytePath, start = 0, end = bytes.length): string | undefined {
    return this.statAt(this.pointTo(bytes, start, end));
  }

  peek(directory: BytePath, bytes = '', start = 0, end = bytes.length): string | undefined {
    const error = directory === this.peeked ? undefined : this.approach(directory);
    if (error) return error;
    const { path, peekedLength } = this;
    if (peekedLength + end - start >= PATH_MAX) return 'ENAMETOOLONG';
    path.bytes[peekedLength] = bytes ? SLASH : 0;
    copyName(bytes, start, end, path.bytes, peekedLength + 1);
    return this.statAt(path.address);
  }

  /** Opens only distant ancestors, which many neighbours share, and spells the rest of the way. */
  private approach(directory: BytePath): string | undefined {
    this.closeAllButAbove(directory, false);
    let base = this.open.at(-1)?.path.length ?? 0;
    const near = directory.length - base > PEEK_REACH ? directory.lastIndexOf('/', directory.length - PEEK_REACH) : 0;
    if (near > base) {
      const error = this.enter(directory.slice(0, (base = near)), 'stat');
      if (error) return error;
    }
    const from = base > 1 ? base + 1 : 0;
    this.fd = this.open.at(-1)?.fd ?? AT_FDCWD;
    this.peeked = directory;
    this.peekedLength = directory.length - from;
    copyName(directory, from, Math.min(directory.length, from + PATH_MAX), this.path.bytes, 0);
    return undefined;
  }

  private closeAllButAbove(path: BytePath, orAt: boolean): void {
    const { open } = this;
    this.peeked = undefined;
    for (let top = open.at(-1); top; top = open.at(-1)) {
      if (isWithin(path, top.path) && (orAt || top.path.length < path.length)) return;
      this.close(open.pop()!.fd);
    }
  }

  private statAt(name: number): string | undefined {
    const { linux, words, status } = this;
    const result = linux.call(linux.abi.calls.fstatat, this.fd, name, this.record.address, AT_NOFOLLOW_NO_AUTOMOUNT);
    if (result < 0) return getSystemErrorName(result);
    const { mode, links, uid, gid } = linux.abi.stat;
    status.mode = words[mode]!;
    status.nlink = words[links]!;
    status.uid = words[uid]! >>> 0;
    status.gid = words[gid]! >>> 0;
    status.size = this.longAt(12);
    status.blocks = this.longAt(16);
    status.mtimeMs = this.longAt(22) * 1_000 + Math.floor(words[24]! / 1e6);
    status.ctimeMs = this.longAt(26) * 1_000 + Math.floor(words[28]! / 1e6);
    return undefined;
  }

  readLink(name: BytePath): BytePath | undefined {
    const { linux } = this;
    const { bytes, address } = this.block;
    const length = linux.call(
      linux.abi.calls.readlinkat,
      this.fd,
      this.pointTo(name, 0, name.length),
      address,
      PATH_MAX,
    );
    return length < 0 ? undefined : bytes.toString('latin1', 0, length);
  }

  release(): void {
    for (const { fd } of this.open.splice(0)) this.close(fd);
    this.fd = -1;
    this.peeked = undefined;
  }

  private longAt(word: number): number {
    return this.words[word + 1]! * WORD + (this.words[word]! >>> 0);
  }

  private pointTo(text: BytePath, start: number, end: number): number {
    copyName(text, start, Math.min(end, start + PATH_MAX), this.name.bytes, 0);
    return this.name.address;
  }

  private close(fd: number): void {
    this.linux.call(this.linux.abi.calls.close, fd);
  }
}
