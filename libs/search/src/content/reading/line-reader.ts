import { Refusal } from '../../access/refusal';
import { holdsKey } from '../../access/private-keys';
import { bomLength, converterFrom } from './encodings';
import type { Chunk } from './file-chunks';
import { KeyMask } from './key-mask';
import { LineAssembler, type Block } from './line-blocks';

/** More than it takes to get from a key's header to the key. */
const OVERLAP_BYTES = 16 * 1024;

/** How one file's bytes are to be read. */
export interface Reading {
  /** What the whole file is converted from. */
  readonly encoding: string | undefined;
  /** Whether the host's settings let out the secrets in it. */
  readonly isReleased: () => boolean;
}

/** The one way from a file's chunks to its lines: converted, regrouped, and without private keys. */
export class LineReader {
  private readonly lines: LineAssembler;
  private readonly mask: KeyMask;
  private readonly convert: ((bytes: Buffer) => Buffer) | undefined;
  private convertedBytes = 0;
  private storedTail = '';

  /** `from` is the offset of a line that lies outside any key, unless `recall` is given what comes before it. */
  constructor(
    private readonly reading: Reading,
    from: number,
  ) {
    this.convert = reading.encoding ? converterFrom(reading.encoding) : undefined;
    this.lines = new LineAssembler(this.convert ? 0 : from);
    this.mask = new KeyMask(reading.isReleased);
  }

  /** Takes note of a key that starts in the bytes just before the first chunk. */
  recall(before: Buffer): void {
    this.mask.apply({ bytes: this.convert ? this.converted(before).bytes : before, offset: 0, end: 0 });
    this.convertedBytes = 0;
  }

  push(chunk: Chunk): Block[] {
    return this.masked(this.lines.push(this.convert ? this.converted(chunk.bytes) : chunk));
  }

  /** The last line, if it has no newline. */
  finish(): Block[] {
    return this.masked(this.lines.finish());
  }

  private masked(blocks: Block[]): Block[] {
    return blocks.map((block) => this.mask.apply(block));
  }

  private converted(stored: Buffer): Chunk {
    // The wrong encoding would disguise a key, and could be undone.
    const storedText = this.storedTail + stored.toString('latin1');
    if (holdsKey(storedText) && !this.reading.isReleased()) throw new Refusal('secret');
    this.storedTail = storedText.slice(-OVERLAP_BYTES);
    const offset = this.convertedBytes;
    const whole = this.convert!(stored);
    const bytes = offset === 0 ? whole.subarray(bomLength(whole)) : whole;
    this.convertedBytes += bytes.length;
    return { bytes, offset };
  }
}
