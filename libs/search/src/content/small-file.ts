import { constants } from 'node:fs';
import type { Linux, NativeBuffer } from '../sys/linux';

/** A larger file is worth starting ripgrep for, with others. */
export const SMALL_FILE_BYTES = 256 * 1024;
const AT_EMPTY_PATH = 0x1000;
/** In `struct stat`, on every architecture. */
const SIZE_WORD = 12;

/** Reads small files by system call, which takes a fraction of what Node's fstat and read do. */
export class SmallFileReader {
  private readonly contents: NativeBuffer;
  private readonly noName: NativeBuffer;
  private readonly status: NativeBuffer;
  private readonly words: Uint32Array;

  constructor(private readonly system: Linux) {
    this.contents = system.allocate(SMALL_FILE_BYTES + 1);
    this.noName = system.allocate(256);
    this.status = system.allocate(256);
    this.words = new Uint32Array(this.status.bytes.buffer);
  }

  /** Holds what was last read. */
  get bytes(): Buffer {
    return this.contents.bytes;
  }

  /** The file's size; undefined unless it is regular, small, has one name and was read whole. */
  read(fd: number): number | undefined {
    const { system, words } = this;
    const { calls, stat } = system.abi;
    if (system.call(calls.fstatat, fd, this.noName.address, this.status.address, AT_EMPTY_PATH) < 0) return undefined;
    const size = words[SIZE_WORD + 1]! * 2 ** 32 + words[SIZE_WORD]!;
    const isRegular = (words[stat.mode]! & constants.S_IFMT) === constants.S_IFREG;
    if (!isRegular || words[stat.links] !== 1 || size > SMALL_FILE_BYTES) return undefined;
    return system.call(calls.read, fd, this.contents.address, size + 1) === size ? size : undefined;
  }
}
