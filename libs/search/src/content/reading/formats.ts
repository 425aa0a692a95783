import { extname } from 'node:path';
import type { BytePath } from '../../paths/byte-path';

export interface Compression {
  /** A regular expression for its first bytes. Names are no guide, since rotation gives such as a.gz.1. */
  start: string;
  /** The program that unpacks it, and its arguments. Without one, zlib does. */
  command?: [string, ...string[]];
}

/** zstd has the same limit on memory by default, and the others need far less. */
const XZ: Compression['command'] = ['xz', '-dc', '--memlimit-decompress=128MiB'];
const COMPRESSIONS: Compression[] = [
  { start: String.raw`\x1f\x8b\x08` },
  { start: String.raw`BZh[1-9](?:1AY&SY|\x17rE8P\x90)`, command: ['bzip2', '-dc'] },
  { start: String.raw`\xfd7zXZ\0`, command: XZ },
  // lzma has no magic number: these are its usual properties, a dictionary's size, and the data's if it is known.
  { start: String.raw`\x5d\0\0(?!\0\0)[^]{2}(?:\xff{8}|[^]{5}\0{3})\0`, command: XZ },
  // pzstd starts with a skippable frame.
  { start: String.raw`\x28\xb5\x2f\xfd|\x50\x2a\x4d\x18`, command: ['zstd', '-dcq'] },
  { start: String.raw`\x04\x22\x4d\x18`, command: ['lz4', '-dcq'] },
  // compress
  { start: String.raw`\x1f\x9d[\x89-\x90]`, command: ['gzip', '-dc'] },
];
/** zip, 7z, rar and lzip. */
const ARCHIVE_START = String.raw`PK\x03\x04|7z\xbc\xaf\x27\x1c|Rar!\x1a\x07|LZIP\x01`;
/** Programs that come as zip files, of which one application has hundreds. */
const PACKAGES = new Set(['.jar', '.war', '.ear', '.aar', '.jmod', '.hpi', '.jpi', '.whl', '.egg', '.apk', '.nupkg']);

/** A regular expression for the first bytes of any file whose text is not its bytes. */
export const PACKED_START = [...COMPRESSIONS.map(({ start }) => start), ARCHIVE_START].join('|');

const startingWith = (source: string): RegExp => new RegExp(`^(?:${source})`);
const [PACKED, ARCHIVE] = [startingWith(PACKED_START), startingWith(ARCHIVE_START)];
const STARTS = COMPRESSIONS.map(({ start }) => startingWith(start));
const START_BYTES = 16;

export function compressionOf(head: Buffer): Compression | undefined {
  const start = head.toString('latin1', 0, START_BYTES);
  return PACKED.test(start) ? COMPRESSIONS.find((_, index) => STARTS[index]!.test(start)) : undefined;
}

/** Whether a file holds others, which are not unpacked. */
export function isArchive(head: Buffer): boolean {
  return ARCHIVE.test(head.toString('latin1', 0, START_BYTES));
}

export function isPackage(path: BytePath): boolean {
  return PACKAGES.has(extname(path).toLowerCase());
}
