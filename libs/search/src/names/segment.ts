import type { BytePath } from '../paths/byte-path';
import { FOLDS_TO_ASCII } from './glob';

/**
 * Entries of one directory, packed in a one-byte string: each is a type letter, the name and a NUL.
 * A string needs no more memory than its bytes and a small header, and the garbage collector compacts it.
 */
export type Entries = string;

/**
 * Entries behind a signature: a bit for each three adjacent bytes, folded to lower case. Most segments are ruled
 * out by three or four bits, without reading a name. The first byte gives the signature's size.
 */
export type Segment = string;

export const ENTRY_TYPES = { file: 'f', directory: 'd', symlink: 'l', other: 'o' } as const;
export type EntryType = (typeof ENTRY_TYPES)[keyof typeof ENTRY_TYPES];

const SEGMENT_BYTES = 6_000;
const LONGEST_ENTRY = 1_100;
const SIGNATURE_UNIT = 8;
const ENTRY_BYTES_PER_UNIT = 32;
const LONGEST_HEADER = 1 + 255 * SIGNATURE_UNIT;

export function packEntry(type: EntryType, name: BytePath): Entries {
  return `${type}${name}\0`;
}

export function namesOf(entries: Entries): BytePath[] {
  return entries
    .split('\0')
    .slice(0, -1)
    .map((entry) => entry.slice(1));
}

/** Setting bit 5 folds ASCII letters; what else it merges only costs a needless scan. */
function hashOf(threeBytes: number): number {
  return Math.imul(threeBytes | 0x202020, 0x9e3779b1) >>> 16;
}

export function hashesOf(bytes: string): number[] {
  const buffer = Buffer.from(bytes, 'latin1');
  return Array.from({ length: Math.max(0, buffer.length - 2) }, (_, at) => hashOf(buffer.readUIntBE(at, 3)));
}

/** Set for a segment that holds a symbolic link. No name has these bytes. */
export const LINK_HASHES = hashesOf('/a/b/c');

/** With `at`, where the signature that begins there ends. */
export function entriesStart(segment: Segment, at = 0): number {
  return at + 1 + segment.charCodeAt(at) * SIGNATURE_UNIT;
}

export function signatureOf(segment: Segment): string {
  return segment.slice(0, entriesStart(segment));
}

/** A segment has no signature when its names cannot be judged by their bytes. */
export function hasSignature(segment: Segment, at = 0): boolean {
  return segment.charCodeAt(at) !== 0;
}

export function mayHold(segment: Segment, hashes: number[], at: number): boolean {
  const bits = segment.charCodeAt(at) * SIGNATURE_UNIT * 8;
  for (let index = 0; index < hashes.length; index++) {
    const bit = (hashes[index]! * bits) >>> 16;
    if ((segment.charCodeAt(at + 1 + (bit >> 3)) & (1 << (bit & 7))) === 0) return false;
  }
  return true;
}

export class SegmentWriter {
  private readonly buffer = Buffer.alloc(LONGEST_HEADER + SEGMENT_BYTES + LONGEST_ENTRY);
  private end = LONGEST_HEADER;
  private segments: Segment[] = [];
  private hasLink = false;

  /** Adds the name that runs from `start` to the next NUL. */
  add(type: EntryType, source: Uint8Array, start: number): void {
    const { buffer } = this;
    let { end } = this;
    buffer[end++] = type.charCodeAt(0);
    for (let at = start; (buffer[end++] = source[at]!) !== 0;) at++;
    this.end = end;
    this.hasLink ||= type === ENTRY_TYPES.symlink;
    if (end >= LONGEST_HEADER + SEGMENT_BYTES) this.seal();
  }

  take(): Segment[] {
    if (this.end > LONGEST_HEADER) this.seal();
    const { segments } = this;
    this.segments = [];
    return segments;
  }

  private seal(): void {
    const { buffer, end } = this;
    const units = Math.ceil((end - LONGEST_HEADER) / ENTRY_BYTES_PER_UNIT);
    const signature = LONGEST_HEADER - units * SIGNATURE_UNIT;
    const bits = units * SIGNATURE_UNIT * 8;
    for (let at = signature; at < LONGEST_HEADER; at++) buffer[at] = 0;
    for (let at = LONGEST_HEADER, window = 0; at < end; at++) {
      window = ((window << 8) | buffer[at]!) & 0xffffff;
      this.mark(signature, bits, hashOf(window));
    }
    if (this.hasLink) for (const hash of LINK_HASHES) this.mark(signature, bits, hash);
    buffer[signature - 1] = units;
    const segment = buffer.toString('latin1', signature - 1, end);
    const entries = segment.slice(entriesStart(segment));
    this.segments.push(FOLDS_TO_ASCII.test(entries) ? `\0${entries}` : segment);
    this.end = LONGEST_HEADER;
    this.hasLink = false;
  }

  private mark(signature: number, bits: number, hash: number): void {
    const bit = (hash * bits) >>> 16;
    this.buffer[signature + (bit >> 3)]! |= 1 << (bit & 7);
  }
}
