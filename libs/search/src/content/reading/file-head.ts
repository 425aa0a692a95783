import { isUtf8 } from 'node:buffer';
import type { OpenFile } from '../../access/open-file';
import { bomLength } from './encodings';
import { dataChunks, HEAD_BYTES } from './file-chunks';
import { isArchive } from './formats';
import { NEWLINE, withoutLeadingNuls } from './line-blocks';

/** Up to this size all of a file is its head, as a key may follow a long bundle of certificates. */
const CHECKED_WHOLE_BYTES = 1024 * 1024;
const FIRST_LINE_BYTES = 4_096;
export const SIGNATURE_BYTES = 1_024;
const NUL_START = Buffer.alloc(SIGNATURE_BYTES);
const MOST_SPARE_HEADS = 2;
/** Hundreds of files can be open at once, so none keeps its head. */
const spareHeads: Buffer[] = [];

/** What the start of a file says about its lines. */
export interface TextTraits {
  /** Lines have offsets in the file's own bytes. */
  isSeekable: boolean;
  isBinary: boolean;
  isUtf8: boolean;
  isArchive: boolean;
  /** The start of the first line, one character a byte. */
  firstLine: string;
}

export function traitsOf(head: Buffer, isSeekable: boolean): TextTraits {
  const text = withoutLeadingNuls(head.subarray(0, HEAD_BYTES));
  const firstLineEnd = Math.min(text.indexOf(NEWLINE) + 1 || text.length, FIRST_LINE_BYTES);
  return {
    isSeekable,
    isBinary: text.includes(0),
    isUtf8: isUtf8(text.subarray(0, text.lastIndexOf(NEWLINE) + 1)),
    isArchive: isArchive(head),
    firstLine: text.toString('latin1', bomLength(text), firstLineEnd),
  };
}

/** After copytruncate, or in a sparse file, what tells about a file comes after any number of NULs. */
async function headAfterNuls(file: OpenFile, length: number): Promise<Buffer> {
  for await (const { bytes, offset } of dataChunks(file, 0)) {
    const { length: left } = withoutLeadingNuls(bytes);
    if (left) return Buffer.concat([NUL_START, await file.read(offset + bytes.length - left, length)]);
  }
  return NUL_START;
}

/** `use` must not keep the head. */
export async function withHead<Result>(file: OpenFile, use: (head: Buffer) => Result): Promise<Result> {
  const { size } = file.stats;
  const length = size <= CHECKED_WHOLE_BYTES ? size : HEAD_BYTES;
  const buffer = spareHeads.pop() ?? Buffer.allocUnsafe(CHECKED_WHOLE_BYTES);
  try {
    const head = await file.read(0, length, buffer);
    const startsWithNuls = head[0] === 0 && head.subarray(0, NUL_START.length).equals(NUL_START);
    return use(startsWithNuls ? await headAfterNuls(file, length) : head);
  } finally {
    if (spareHeads.length < MOST_SPARE_HEADS) spareHeads.push(buffer);
  }
}
