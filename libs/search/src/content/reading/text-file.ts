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
/** Up to this size all of a file is looked at for secrets, as a key may follow a long bundle of certificates. */
const CHECKED_WHOLE_BYTES = 1024 * 1024;

export interface LinePlace {
  line: number;
  offset: number;
}

/** What the start of a file says about its lines. */
export interface TextTraits {
  /** Lines have offsets in the file's own bytes. */
  isSeekable: boolean;
  isBinary: boolean;
  isUtf8: boolean;
  /** The start of the first line, one character a byte. */
  firstLine: string;
}

const FIRST_LINE_BYTES = 4_096;
const SIGNATURE_BYTES = 1_024;
const NUL_START = Buffer.alloc(SIGNATURE_BYTES);
const MOST_SPARE_HEADS = 2;
/** Hundreds of files can be open at once, so none keeps its head. */
const spareHeads: Buffer[] = [];

function traitsOf(head: Buffer, isSeekable: boolean): TextTraits {
  const text = withoutLeadingNuls(head);
  const firstLine = text.toString('latin1', 0, Math.min(text.indexOf(NEWLINE) + 1 || text.length, FIRST_LINE_BYTES));
  return {
    isSeekable,
    isBinary: text.includes(0),
    isUtf8: isUtf8(text.subarray(0, text.lastIndexOf(NEWLINE) + 1)),
    firstLine: firstLine.replace(UTF8_BOM, ''),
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

async function withHead(file: OpenFile, use: (head: Buffer) => TextFile): Promise<TextFile> {
  const { size } = file.stats;
  const length = size <= CHECKED_WHOLE_BYTES ? size : HEAD_BYTES;
  const buffer = spareHeads.pop() ?? Buffer.allocUnsafe(CHECKED_WHOLE_BYTES);
  const head = await file.read(0, length, buffer);
  const startsWithNuls = head[0] === 0 && head.subarray(0, NUL_START.length).equals(NUL_START);
  const text = use(startsWithNuls ? await headAfterNuls(file, length) : head);
  if (spareHeads.length < MOST_SPARE_HEADS) spareHeads.push(buffer);
  return text;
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
  readonly signature: string;

  constructor(
    readonly file: OpenFile,
    rawHead: Buffer,
    private readonly isReleased: () => boolean,
    private readonly askedEncoding: string | undefined,
  ) {
    this.signature = rawHead.toString('latin1', 0, SIGNATURE_BYTES);
    this.compression = compressionOf(this.signature);
    this.traits = this.compression ? traitsOf(Buffer.alloc(0), false) : this.examine(rawHead);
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

  private examine(head: Buffer): TextTraits {
    const headText = head.toString('latin1');
    this.encoding = encodingToConvert(headText, this.askedEncoding);
    this.start = headText.startsWith(UTF8_BOM) && !this.compression ? UTF8_BOM.length : 0;
    // The stored bytes are checked too, so that no choice of encoding can disguise a key.
    const readable = this.encoding ? converterFrom(this.encoding)(head) : head;
    const isSecret = holdsSecret(headText) || (readable !== head && holdsSecret(readable.toString('latin1')));
    if (isSecret && !this.isReleased()) throw new Refusal('secret');
    return traitsOf(readable.subarray(0, HEAD_BYTES), !this.compression && !this.encoding);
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
      this.traits = this.examine(bytes.subarray(0, HEAD_BYTES));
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
