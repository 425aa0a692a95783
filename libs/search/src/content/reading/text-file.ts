import { openFile, pause, type OpenFile, type Reader } from '../../access/open-file';
import { Refusal } from '../../access/refusal';
import { holdsSecret } from '../../access/secret-contents';
import type { Candidate } from '../../search-run';
import { decompress } from './decompress';
import { bomLength, converterFrom, encodingToConvert } from './encodings';
import { CHUNK_BYTES, dataChunks, HEAD_BYTES, type Chunk } from './file-chunks';
import { SIGNATURE_BYTES, traitsOf, withHead, type TextTraits } from './file-head';
import { compressionOf, type Compression } from './formats';
import type { Block } from './line-blocks';
import { LineReader, type Reading } from './line-reader';

export interface LinePlace {
  line: number;
  offset: number;
}

/** A file read as lines, whatever its compression and encoding. No line is given out before its start is checked. */
export class TextFile implements Reading {
  readonly compression: Compression | undefined;
  /** For a compressed file, these two are known once its first block is read. */
  traits: TextTraits;
  encoding: string | undefined;
  /** Of the first line: after any byte order mark. */
  readonly start: number;
  /** The file's first bytes as they are stored, one character a byte. */
  readonly signature: string;

  private constructor(
    readonly file: OpenFile,
    storedHead: Buffer,
    readonly isReleased: () => boolean,
    private readonly askedEncoding: string | undefined,
  ) {
    this.signature = storedHead.toString('latin1', 0, SIGNATURE_BYTES);
    this.start = bomLength(storedHead);
    this.compression = compressionOf(storedHead);
    this.traits = this.compression ? traitsOf(Buffer.alloc(0), false) : this.examine(storedHead);
  }

  /** Rejects with a Refusal. The caller closes `file`. */
  static async open(reader: Reader, candidate: Candidate, encoding: string | undefined): Promise<TextFile> {
    const file = await openFile(reader, candidate);
    try {
      const isReleased = (): boolean => reader.policy.isReleased(candidate.realPath);
      return await withHead(file, (head) => new TextFile(file, head, isReleased, encoding));
    } catch (error) {
      file.close();
      throw error;
    }
  }

  /** Looks at the start again, for a file that is being written. */
  reexamined(): Promise<TextFile> {
    return withHead(this.file, (head) => new TextFile(this.file, head, this.isReleased, this.askedEncoding));
  }

  /** Rejects if a compressed file starts with a secret. Others were checked when they were opened. */
  async checkUnpacked(): Promise<void> {
    if (!this.compression) return;
    const chunks = this.unpacked(this.compression);
    await chunks.next().catch(rethrowSecret);
    await chunks.return(undefined);
  }

  /**
   * `from` is only for a seekable file: the offset of a line that is not inside a private key. Damage is thrown after
   * the lines before it.
   */
  async *blocks(from = this.start): AsyncGenerator<Block> {
    let lines: LineReader | undefined;
    try {
      for await (const chunk of this.compression ? this.unpacked(this.compression) : dataChunks(this.file, from)) {
        for (const block of (lines ??= new LineReader(this, from)).push(chunk)) yield block;
      }
    } catch (error) {
      if (lines && error instanceof Refusal && error.reason === 'corrupt') yield* lines.finish();
      throw error;
    }
    if (lines) yield* lines.finish();
  }

  private examine(head: Buffer): TextTraits {
    this.encoding = encodingToConvert(head, this.askedEncoding);
    // The stored bytes are checked too, so that no choice of encoding can disguise a key.
    const readings = this.encoding ? [converterFrom(this.encoding)(head), head] : [head];
    if (readings.some(holdsSecret) && !this.isReleased()) throw new Refusal('secret');
    return traitsOf(readings[0]!, !this.compression && !this.encoding);
  }

  private async *unpacked(compression: Compression): AsyncGenerator<Chunk> {
    let offset: number | undefined;
    for await (let bytes of decompress(this.file, compression)) {
      if (offset === undefined) {
        this.traits = this.examine(bytes.subarray(0, HEAD_BYTES));
        [bytes, offset] = [bytes.subarray(bomLength(bytes)), 0];
      }
      await pause();
      this.file.signal.throwIfAborted();
      for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
        yield { bytes: bytes.subarray(at, at + CHUNK_BYTES), offset: offset + at };
      }
      offset += bytes.length;
    }
  }
}

/** For those who take a file's stored bytes, it is no fault that it cannot be read as text. */
export function rethrowSecret(error: unknown): void {
  if (!(error instanceof Refusal) || error.reason === 'secret') throw error;
}
