import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { pipeline } from 'node:stream/promises';
import type { OpenFile } from '../../access/open-file';
import { Refusal } from '../../access/refusal';
import { HEAD_BYTES, rawBytes } from './file-chunks';
import { compressionOf, type Compression } from './formats';
import { inflate, INPUT_BYTES, type Source } from './inflate';

/** Rotation that is set up wrongly compresses a file again. A file can also be made to unpack to itself. */
const MOST_LAYERS = 4;

/**
 * Unpacks every layer. The first chunk holds the whole head. Ends with a `corrupt` refusal after giving all that
 * lies before any damage.
 */
export async function* decompress(file: OpenFile, outermost: Compression): AsyncGenerator<Buffer> {
  let source: Source = () => rawBytes(file, INPUT_BYTES);
  let compression: Compression | undefined = outermost;
  for (let layer = 0; compression; layer++) {
    if (layer === MOST_LAYERS) throw new Refusal('unreadable', 'That file is compressed too many times. Download it.');
    const [packed, { command }] = [source, compression];
    source = (): AsyncGenerator<Buffer> =>
      withWholeHead(command ? runDecompressor(packed, command, file.signal) : inflate(packed, file.stats.size));
    let isFirst = true;
    for await (const bytes of source()) {
      if (isFirst) compression = compressionOf(bytes);
      if (compression) break;
      isFirst = false;
      yield bytes;
    }
  }
}

/** Gives at least one chunk, even before damage. */
async function* withWholeHead(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let head: Buffer | undefined = Buffer.alloc(0);
  try {
    for await (const bytes of chunks) {
      const joined: Buffer = head?.length ? Buffer.concat([head, bytes]) : bytes;
      head = head && joined.length < HEAD_BYTES ? joined : undefined;
      if (!head) yield joined;
    }
  } catch (error) {
    if (head) yield head;
    throw error;
  }
  if (head) yield head;
}

async function* runDecompressor(
  source: Source,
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
      yield* source();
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
