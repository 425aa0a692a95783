import { isUtf8 } from 'node:buffer';
import { openFile, pause, type OpenFile, type Reader } from '../../access/open-file';
import { Refusal } from '../../access/refusal';
import { holdsSecret } from '../../access/secret-contents';
import type { Candidate } from '../../search-run';
import { compressionOf, decompress, type Compression } from './decompress';
import { converterFrom, encodingToConvert, UTF8_BOM } from './encodings';
import { dataChunks, type Chunk } from './file-chunks';
import { LineAssembler, NEWLINE, withoutLeadingNuls, type Block } from './line-blocks';

/** How much of a file's start is looked at for secrets, NULs and its encoding. */
export const HEAD_BYTES = 32 * 1024;

export interface LinePlace {
  line: number;
  offset: number;
}

/** What the start of a file says about its lines. */
export class TextTraits {
  private utf8: boolean | undefined;

  constructor(
    readonly head: Buffer,
    /** Lines have offsets in the file's own bytes. */
    readonly isSeekable: boolean,
  ) {}

  get isBinary(): boolean {
    return withoutLeadingNuls(this.head).includes(0);
  }

  get isUtf8(): boolean {
    return (this.utf8 ??= isUtf8(this.head.subarray(0, this.head.lastIndexOf(NEWLINE) + 1)));
  }
}

/** A file read as lines, whatever its compression and encoding. No line is given out before its start is checked. */
export class TextFile {
  readonly compression: Compression | undefined;
  /** For a compressed file, known once its first block is read. */
  traits: TextTraits;
  /** The encoding that the whole file is converted from. */
  encoding: string | undefined;
  /** Of the first line: after any byte order mark. */
  start = 0;
  /** The file's first bytes as they are stored, one character a byte. */
  readonly storedHead: string;

  constructor(
    readonly file: OpenFile,
    rawHead: Buffer,
    private readonly isReleased: () => boolean,
    private readonly askedEncoding: string | undefined,
  ) {
    this.storedHead = rawHead.toString('latin1');
    this.compression = compressionOf(this.storedHead);
    this.traits = this.compression ? new TextTraits(Buffer.alloc(0), false) : this.examine(rawHead, this.storedHead);
  }

  /** Rejects with a Refusal. The caller closes `file`. */
  static async open(reader: Reader, candidate: Candidate, encoding: string | undefined): Promise<TextFile> {
    const file = await openFile(reader, candidate);
    try {
      const head = await file.read(0, Math.min(file.stats.size, HEAD_BYTES));
      return new TextFile(file, head, () => reader.policy.isReleased(candidate.realPath), encoding);
    } catch (error) {
      file.close();
      throw error;
    }
  }

  /** Looks at the start again, for a file that is being written. */
  async reexamined(): Promise<TextFile> {
    const head = await this.file.read(0, Math.min(this.file.stats.size, HEAD_BYTES));
    return new TextFile(this.file, head, this.isReleased, this.askedEncoding);
  }

  /** Whether `storedHead` is all of the text. */
  get isAllInHead(): boolean {
    return this.traits.isSeekable && this.file.stats.size <= HEAD_BYTES;
  }

  /** Rejects if a compressed file holds a secret. Others were checked when they were opened. */
  async checkUnpacked(): Promise<void> {
    if (!this.compression) return;
    const chunks = this.unpacked();
    try {
      await chunks.next();
    } catch (error) {
      if (!(error instanceof Refusal) || error.reason === 'secret') throw error;
    } finally {
      await chunks.return(undefined);
    }
  }

  /** `from` is a line's offset, and only for a seekable file. Damage is thrown after the lines before it. */
  async *blocks(from = this.start): AsyncGenerator<Block> {
    const lines = new LineAssembler(from);
    const chunks = this.traits.isSeekable ? dataChunks(this.file, from) : this.converted();
    try {
      for await (const chunk of chunks) yield* lines.push(chunk);
    } catch (error) {
      if (error instanceof Refusal && error.reason === 'corrupt') yield* lines.finish();
      throw error;
    }
    yield* lines.finish();
  }

  private examine(head: Buffer, headText: string): TextTraits {
    this.encoding = encodingToConvert(headText, this.askedEncoding);
    this.start = headText.startsWith(UTF8_BOM) && !this.compression ? UTF8_BOM.length : 0;
    // The stored bytes are checked too, so that no choice of encoding can disguise a key.
    const readable = this.encoding ? converterFrom(this.encoding)(head) : head;
    const isSecret = holdsSecret(headText) || (readable !== head && holdsSecret(readable.toString('latin1')));
    if (isSecret && !this.isReleased()) throw new Refusal('secret');
    return new TextTraits(readable, !this.compression && !this.encoding);
  }

  private async *converted(): AsyncGenerator<Chunk> {
    let convert: ((bytes: Buffer) => Buffer) | undefined;
    let offset = 0;
    for await (const stored of this.compression ? this.unpacked() : dataChunks(this.file, 0)) {
      await pause();
      this.file.signal.throwIfAborted();
      let bytes = Buffer.isBuffer(stored) ? stored : stored.bytes;
      if (this.encoding) bytes = (convert ??= converterFrom(this.encoding))(bytes);
      if (offset === 0 && bytes.toString('latin1', 0, UTF8_BOM.length) === UTF8_BOM)
        bytes = bytes.subarray(UTF8_BOM.length);
      yield { bytes, offset };
      offset += bytes.length;
    }
  }

  private async *unpacked(): AsyncGenerator<Buffer> {
    let head: Buffer[] | undefined = [];
    let headBytes = 0;
    const examined = (parts: Buffer[]): Buffer => {
      head = undefined;
      const bytes = parts.length === 1 ? parts[0]! : Buffer.concat(parts);
      this.traits = this.examine(bytes.subarray(0, HEAD_BYTES), bytes.toString('latin1', 0, HEAD_BYTES));
      return bytes;
    };
    try {
      for await (const bytes of decompress(this.file, this.compression!)) {
        if (!head) yield bytes;
        else if (head.push(bytes) && (headBytes += bytes.length) >= HEAD_BYTES) yield examined(head);
      }
    } catch (error) {
      if (head) yield examined(head);
      throw error;
    }
    if (head) yield examined(head);
  }
}
