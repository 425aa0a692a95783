import { promisify } from 'node:util';
import { linux, type Linux, type NativeBuffer } from '../../sys/linux';

/** The other thread waits for this one after each call, so each should do much. */
const BUFFER_BYTES = 512 * 1024;
/** zlib's z_stream on 64-bit systems. Each pointer is followed by its 32-bit length. */
const STREAM = { bytes: 112, input: 0, output: 24, length: 8 };
const GZIP_WINDOW_BITS = 15 + 16;
const [Z_NO_FLUSH, Z_OK, Z_STREAM_END, Z_BUF_ERROR] = [0, 0, 1, -5];

interface Zlib {
  system: Linux;
  init(stream: number, windowBits: number, version: string, streamBytes: number): number;
  inflate(stream: number, flush: number): Promise<number>;
  reset(stream: number): number;
  end(stream: number): number;
}

type Buffers = Record<'stream' | 'input' | 'output' | 'lastOutput', NativeBuffer>;

export interface Inflated {
  /** Good until the call after the next. */
  bytes: Buffer;
  /** How much of the input was used. */
  taken: number;
  state: 'wants-input' | 'has-more' | 'member-ended' | 'damaged';
}

/** Node exports the zlib that it holds, for addons. */
function load(system: Linux): Zlib | undefined {
  type Async = { async: (stream: number, flush: number, done: (error: unknown, code: number) => void) => void };
  try {
    return {
      system,
      init: system.bind('int inflateInit2_(uintptr_t, int, const char *, int)'),
      inflate: promisify(system.bind<Async>('int inflate(uintptr_t, int)').async),
      reset: system.bind('int inflateReset(uintptr_t)'),
      end: system.bind('int inflateEnd(uintptr_t)'),
    };
  } catch {
    return undefined;
  }
}

const zlib = linux && load(linux);
const spares: WeakRef<Buffers>[] = [];

/**
 * Unpacks gzip on another thread, into buffers that are used again. Node's streams take a new one each time, and
 * those set off one full collection after another, each over the whole cache.
 */
export class NativeGunzip {
  private readonly buffers: Buffers;

  private constructor(private readonly zlib: Zlib) {
    let spare: Buffers | undefined;
    while (!spare && spares.length) spare = spares.pop()!.deref();
    const allocate = (bytes = BUFFER_BYTES): NativeBuffer => zlib.system.allocate(bytes);
    this.buffers = spare ?? {
      stream: allocate(STREAM.bytes),
      input: allocate(),
      output: allocate(),
      lastOutput: allocate(),
    };
    const { bytes, address } = this.buffers.stream;
    bytes.fill(0);
    const code = zlib.init(address, GZIP_WINDOW_BITS, process.versions.zlib, STREAM.bytes);
    if (code !== Z_OK) throw new Error(`zlib could not start (code ${code}).`);
  }

  /** The caller closes it, but not during a call. */
  static open(): NativeGunzip | undefined {
    return zlib && new NativeGunzip(zlib);
  }

  async inflate(packed: Buffer): Promise<Inflated> {
    const { buffers, zlib } = this;
    [buffers.output, buffers.lastOutput] = [buffers.lastOutput, buffers.output];
    const { stream, input, output } = buffers;
    const given = packed.copy(input.bytes);
    this.point(STREAM.input, input, given);
    this.point(STREAM.output, output, BUFFER_BYTES);
    const code = await zlib.inflate(stream.address, Z_NO_FLUSH);
    const taken = given - stream.bytes.readUInt32LE(STREAM.input + STREAM.length);
    const room = stream.bytes.readUInt32LE(STREAM.output + STREAM.length);
    const bytes = output.bytes.subarray(0, BUFFER_BYTES - room);
    if (code === Z_OK || code === Z_BUF_ERROR) return { bytes, taken, state: room ? 'wants-input' : 'has-more' };
    zlib.reset(stream.address);
    return { bytes, taken, state: code === Z_STREAM_END ? 'member-ended' : 'damaged' };
  }

  close(): void {
    this.zlib.end(this.buffers.stream.address);
    spares.push(new WeakRef(this.buffers));
  }

  private point(field: number, { address }: NativeBuffer, length: number): void {
    this.buffers.stream.bytes.writeBigUInt64LE(BigInt(address), field);
    this.buffers.stream.bytes.writeUInt32LE(length, field + STREAM.length);
  }
}
