const SAMPLE_BYTES = 4;
/** For a shorter needle, samples would lie so close that a regular expression is faster. */
const SHORTEST_BYTES = 12;
const HASH_BITS = 14;

/** Setting bit 5 folds ASCII letters; what else it merges only costs a needless look. */
const hashOf = (sample: number): number => Math.imul(sample | 0x20202020, 0x9e3779b1) >>> (32 - HASH_BITS);

/** Passes over text by looking at four bytes in every needle's length, of which any occurrence must hold one. */
export class NeedleSamples {
  /** An occurrence lies within this many bytes of its sample. */
  readonly reach: number;
  readonly stride: number;
  private readonly known = new Uint8Array(2 ** HASH_BITS);

  private constructor(needles: Buffer[]) {
    const lengths = needles.map(({ length }) => length);
    this.reach = Math.max(...lengths);
    this.stride = Math.min(...lengths) - SAMPLE_BYTES + 1;
    for (const needle of needles) {
      for (let at = 0; at < this.stride; at++) this.known[hashOf(needle.readInt32LE(at))] = 1;
    }
  }

  /** For needles that vary only in the case of ASCII letters. */
  static of(needles: Buffer[]): NeedleSamples | undefined {
    return needles.every(({ length }) => length >= SHORTEST_BYTES) ? new NeedleSamples(needles) : undefined;
  }

  /** The first sample, from this one on, that may be part of a needle; or -1. */
  next(bytes: DataView, from: number): number {
    const { known, stride } = this;
    for (let at = from, last = bytes.byteLength - SAMPLE_BYTES; at <= last; at += stride) {
      if (known[hashOf(bytes.getInt32(at, true))]) return at;
    }
    return -1;
  }
}
