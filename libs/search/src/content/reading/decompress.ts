import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { pipeline } from 'node:stream/promises';
import type { OpenFile } from '../../access/open-file';
import { Refusal } from '../../access/refusal';
import { HEAD_BYTES, rawBytes } from './file-chunks';
import { compressionOf, type Compression } from './formats';
import { inflate } from './inflate';

const INPUT_BYTES = 64 * 1024;
/** Rotation that is set up wrongly compresses a file again. A file can also be made to unpack to itself. */
const MOST_LAYERS = 4;

/**
 * Unpacks every layer. The first chunk holds the whole head, and each is good only until the next is asked for. Ends
 * with a `corrupt` refusal after giving all that lies before any damage.
 */
export function decompress(file: OpenFile, outermost: Compression): AsyncGenerator<Buffer> {
  return unpack(rawBytes(file, INPUT_BYTES), outermost, file.signal, MOST_LAYERS);
}

async function* unpack(
  packed: AsyncIterable<Buffer>,
  { command }: Compression,
  signal: AbortSignal,
  layersLeft: number,
): AsyncGenerator<Buffer> {
  const chunks = withWholeHead(command ? runDecompressor(packed, command, signal) : inflate(packed));
  try {
    const head = (await chunks.next()).value as Buffer;
    const inner = compressionOf(head);
    if (!inner) {
      yield head;
      return yield* chunks;
    }
    if (layersLeft === 1) throw new Refusal('unreadable', 'That file is compressed too many times. Download it.');
    yield* unpack(copiesOf(head, chunks), inner, signal, layersLeft - 1);
  } finally {
    await chunks.return(undefined);
  }
}

/** A decompressor may keep its input. */
async function* copiesOf(first: Buffer, rest: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  yield Buffer.from(first);
  for await (const bytes of rest) yield Buffer.from(bytes);
}

/** Gives at least one chunk, even before damage. */
async function* withWholeHead(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let head: Buffer | undefined = Buffer.alloc(0);
  try {
    for await (const bytes of chunks) {
      const joined: Buffer = head?.length ? Buffer.concat([head, bytes]) : bytes;
      head = head && joined.length < HEAD_BYTES ? Buffer.from(joined) : undefined;
      if (!head) yield joined;
    }
  } catch (error) {
    if (head) yield head;
    throw error;
  }
  if (head) yield head;
}

async function* runDecompressor(
  packed: AsyncIterable<Buffer>,
  [program, ...flags]: NonNullable<Compression['command']>,
  signal: AbortSignal,
): AsyncGenerator<Buffer> {
  const child = spawn(program, flags, { env: { PATH: process.env.PATH, LC_ALL: 'C' } });
  const stop = (): void => void child.kill('SIGKILL');
  try {
    await once(child, 'spawn');
  } catch {
    throw new Refusal('unreadable', `That file needs the program ${program}. Install it on this host.`);
  }
  let complaint = '';
  child.stderr.on('data', (text: Buffer) => (complaint ||= text.toString()));
  const closed = once(child, 'close');
  let sourceFailure: unknown;
  async function* untilFailure(): AsyncGenerator<Buffer> {
    try {
      yield* packed;
    } catch (error) {
      sourceFailure = error;
    }
  }
  pipeline(untilFailure(), child.stdin).catch(() => {});
  signal.addEventListener('abort', stop);
  try {
    for await (const bytes of child.stdout) yield bytes as Buffer;
    const [code] = (await closed) as [number | null];
    signal.throwIfAborted();
    if (sourceFailure instanceof Refusal) throw sourceFailure;
    if (code === 0) return;
    if (!/memory/i.test(complaint)) throw new Refusal('corrupt');
    throw new Refusal('unreadable', 'Unpacking that file takes more memory than the agent allows. Download it.', true);
  } finally {
    signal.removeEventListener('abort', stop);
    stop();
  }
}
