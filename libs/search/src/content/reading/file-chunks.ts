import type { OpenFile } from '../../access/open-file';
import { Refusal } from '../../access/refusal';

export interface Chunk {
  bytes: Buffer;
  offset: number;
}

/** Below the size at which V8 keeps a string among its large objects, which are freed late. */
export const CHUNK_BYTES = 120 * 1024;
/** How much of a file's start is looked at for secrets, NULs and its encoding. */
export const HEAD_BYTES = 32 * 1024;
/** Small enough to come from Node's pool of buffers. */
export const FIRST_CHUNK_BYTES = 2 * 1024;
const PAGE_OF_NULS = Buffer.alloc(4 * 1024);
const SECTOR_BYTES = 512;
/** Without SEEK_DATA, holes have to be read. */
const MOST_HOLE_BYTES_READ = 4 * 1024 ** 3;

export function holeBytes({ stats }: OpenFile): number {
  return Math.max(0, stats.size - stats.blocks * SECTOR_BYTES);
}

/** Every byte that the file had when it was opened, unless it shrinks. */
export async function* rawBytes(file: OpenFile, chunkBytes: number): AsyncGenerator<Buffer> {
  for (let offset = 0; offset < file.stats.size;) {
    const bytes = await file.read(offset, Math.min(chunkBytes, file.stats.size - offset));
    if (bytes.length === 0) return;
    offset += bytes.length;
    yield bytes;
  }
}

/** The file's data from an offset on, without its holes. Reads start small, as a caller may want only one line. */
export async function* dataChunks(file: OpenFile, from: number, end = file.stats.size): AsyncGenerator<Chunk> {
  for (let offset = from, length = FIRST_CHUNK_BYTES; offset < end; length = Math.min(4 * length, CHUNK_BYTES)) {
    const bytes = await file.read(offset, Math.min(length, end - offset));
    if (bytes.length === 0) return;
    yield { bytes, offset };
    offset += bytes.length;
    if (bytes.at(-1) !== 0 || !bytes.subarray(-PAGE_OF_NULS.length).equals(PAGE_OF_NULS)) continue;
    const next = file.nextData(offset);
    if (next === undefined && holeBytes(file) > MOST_HOLE_BYTES_READ) {
      throw new Refusal('unreadable', 'That file is mostly holes, which cannot be skipped on this system.', true);
    }
    if (next !== undefined && next > offset) [offset, length] = [next, FIRST_CHUNK_BYTES];
  }
}
