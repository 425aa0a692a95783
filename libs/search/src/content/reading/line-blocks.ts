import type { Chunk } from './file-chunks';

export const NEWLINE = 0x0a;
/** A longer line is read in overlapping pieces. */
const LONGEST_WHOLE_LINE = 2 * 1024 * 1024;
const PIECE_BYTES = 112 * 1024;
/** More than the longest pattern takes. */
const OVERLAP_BYTES = 4_200;
/** No byte below this is part of a longer character, in UTF-8 or in GB18030. */
const LOWEST_TRAIL_BYTE = 0x30;
const NULS = Buffer.alloc(4_096);

/** Whole lines, or one piece of an overlong line. Only a file's last line may lack its newline. */
export interface Block {
  bytes: Buffer;
  /** Of the line's start, also for a later piece. */
  offset: number;
  /** Where the next block starts, unless this is a piece that more follow. */
  end: number;
  piece?: 'first' | 'middle' | 'last';
  /** The byte after it, if that has been read. */
  next?: number;
  /** Where the lines start that belong to a private key, and have been overwritten. */
  withheld?: Set<number>;
  endsInKey?: boolean;
}

export function countNewlines(text: string, from: number, to: number): number {
  let count = 0;
  for (let at = text.indexOf('\n', from); at >= 0 && at < to; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

export function withoutLeadingNuls(bytes: Buffer): Buffer {
  if (bytes[0] !== 0) return bytes;
  let at = 0;
  while (bytes.subarray(at, at + NULS.length).equals(NULS)) at += NULS.length;
  while (bytes[at] === 0) at++;
  return bytes.subarray(at);
}

function characterStartBefore(bytes: Buffer, from: number): number {
  for (let at = from; at > from - OVERLAP_BYTES; at--) if (bytes[at - 1]! < LOWEST_TRAIL_BYTE) return at;
  let at = from;
  while (at > from - 3 && (bytes[at]! & 0xc0) === 0x80) at--;
  return at;
}

/** Regroups chunks at line ends, in bounded memory. NULs before a line's text, as copytruncate leaves, are dropped. */
export class LineAssembler {
  private held: Buffer[] = [];
  private heldBytes = 0;
  private inPieces = false;
  private end: number;

  constructor(private lineStart: number) {
    this.end = lineStart;
  }

  push(chunk: Chunk): Block[] {
    const end = (this.end = chunk.offset + chunk.bytes.length);
    let bytes = this.heldBytes ? chunk.bytes : withoutLeadingNuls(chunk.bytes);
    const blocks: Block[] = [];
    const last = bytes.lastIndexOf(NEWLINE);
    if (last >= 0) {
      const unfinished = bytes.length - last - 1;
      const isJoined = this.heldBytes > 0 || end - bytes.length !== this.lineStart;
      const first = isJoined ? bytes.indexOf(NEWLINE) + 1 : 0;
      if (first) blocks.push(this.endLine(bytes.subarray(0, first), end - bytes.length + first, bytes[first]));
      if (first <= last) blocks.push(this.endLine(bytes.subarray(first, last + 1), end - unfinished, bytes[last + 1]));
      bytes = withoutLeadingNuls(bytes.subarray(last + 1));
    }
    // The chunk's buffer may be used again.
    if (bytes.length) this.held.push(Buffer.from(bytes));
    this.heldBytes += bytes.length;
    if (this.heldBytes > (this.inPieces ? PIECE_BYTES : LONGEST_WHOLE_LINE)) this.cutPieces(blocks);
    return blocks;
  }

  /** The last line, if it has no newline. */
  finish(): Block[] {
    return this.heldBytes ? [this.endLine(Buffer.alloc(0), this.end)] : [];
  }

  private endLine(rest: Buffer, end: number, next?: number): Block {
    const bytes = this.heldBytes ? Buffer.concat([...this.held, rest]) : rest;
    const block: Block = { bytes, offset: this.lineStart, end, next, piece: this.inPieces ? 'last' : undefined };
    [this.held, this.heldBytes, this.inPieces, this.lineStart] = [[], 0, false, end];
    return block;
  }

  private cutPieces(blocks: Block[]): void {
    let bytes = Buffer.concat(this.held);
    while (bytes.length > PIECE_BYTES) {
      const end = characterStartBefore(bytes, PIECE_BYTES);
      const piece = this.inPieces ? 'middle' : 'first';
      blocks.push({ bytes: bytes.subarray(0, end), offset: this.lineStart, end: this.lineStart, piece });
      bytes = bytes.subarray(characterStartBefore(bytes, end - OVERLAP_BYTES));
      this.inPieces = true;
    }
    [this.held, this.heldBytes] = [[bytes], bytes.length];
  }
}
