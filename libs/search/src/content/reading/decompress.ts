import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { pipeline } from 'node:stream/promises';
import { createGunzip, type Gunzip } from 'node:zlib';
import type { OpenFile } from '../../access/open-file';
import { Refusal } from '../../access/refusal';
import { CHUNK_BYTES, rawBytes } from './file-chunks';

export type Compression = 'gzip' | 'bzip2' | 'xz' | 'zstd';

const MAGIC: [Compression, ...starts: string[]][] = [
  ['gzip', '\x1f\x8b\x08'],
  ['bzip2', ...Array.from('123456789').flatMap((level) => [`BZh${level}1AY&SY`, `BZh${level}\x17rE8P\x90`])],
  ['xz', '\xfd7zXZ\0'],
  // pzstd starts with a skippable frame.
  ['zstd', '\x28\xb5\x2f\xfd', '\x50\x2a\x4d\x18'],
];
export const MAGIC_STARTS = MAGIC.flatMap(([, ...starts]) => starts);
const FIRST_BYTES = new Set(MAGIC_STARTS.map((start) => start[0]));

/** zstd has the same limit on memory by default, and bzip2 needs far less. */
const ARGUMENTS = { bzip2: ['-dc'], xz: ['-dc', '--memlimit-decompress=128MiB'], zstd: ['-dcq'] };
const INPUT_BYTES = 128 * 1024;
const NARROWING = 512;

/** By magic bytes, since rotation gives names such as a.gz.1. */
export function compressionOf(head: string): Compression | undefined {
  if (!FIRST_BYTES.has(head[0])) return undefined;
  return MAGIC.find(([, ...starts]) => starts.some((start) => head.startsWith(start)))?.[0];
}

/** Ends with a `corrupt` refusal after giving all that lies before the damage. */
export function decompress(file: OpenFile, compression: Compression): AsyncGenerator<Buffer> {
  return compression === 'gzip' ? inflate(file) : runDecompressor(file, compression);
}

interface Attempt {
  /** From this offset on, input is written `step` bytes at a time. */
  carefulFrom: number;
  step: number;
  written: number;
}

async function feed(file: OpenFile, gunzip: Gunzip, attempt: Attempt): Promise<void> {
  for await (const bytes of rawBytes(file, INPUT_BYTES)) {
    for (let at = 0; at < bytes.length;) {
      const ahead = attempt.carefulFrom - attempt.written;
      const piece = bytes.subarray(at, at + (ahead > 0 ? ahead : attempt.step));
      if (await new Promise((resolve) => gunzip.write(piece, resolve))) return;
      at += piece.length;
      attempt.written += piece.length;
    }
  }
  gunzip.end();
}

/** zlib drops the output of the write that fails, so the way to the damage is taken again in smaller writes. */
async function* inflate(file: OpenFile): AsyncGenerator<Buffer> {
  let given = 0;
  for (let attempt: Attempt = { carefulFrom: 0, step: INPUT_BYTES, written: 0 }; ;) {
    const gunzip = createGunzip({ chunkSize: Math.min(CHUNK_BYTES, 1_024 + 16 * file.stats.size) });
    feed(file, gunzip, attempt).catch((error: Error) => gunzip.destroy(error));
    let made = 0;
    const unseen = (bytes: Buffer): Buffer => {
      const fresh = bytes.subarray(Math.max(0, given - made));
      made += bytes.length;
      given += fresh.length;
      return fresh;
    };
    try {
      for await (const bytes of gunzip) yield unseen(bytes as Buffer);
      return;
    } catch (error) {
      if (!String((error as NodeJS.ErrnoException).code).startsWith('Z_')) throw error;
      const rest = gunzip.read() as Buffer | null;
      if (rest) yield unseen(rest);
      if (attempt.step === 1 || attempt.written >= file.stats.size) throw new Refusal('corrupt');
      attempt = { carefulFrom: attempt.written, step: Math.ceil(attempt.step / NARROWING), written: 0 };
    }
  }
}

async function* runDecompressor(file: OpenFile, program: keyof typeof ARGUMENTS): AsyncGenerator<Buffer> {
  const child = spawn(program, ARGUMENTS[program], { env: { PATH: process.env.PATH, LC_ALL: 'C' } });
  const stop = (): void => void child.kill('SIGKILL');
  try {
    await once(child, 'spawn');
  } catch {
    throw new Refusal('unreadable', `That file needs the program ${program}. Install it on this host.`);
  }
  let complaint = '';
  child.stderr.on('data', (text: Buffer) => (complaint ||= text.toString()));
  const closed = once(child, 'close');
  pipeline(rawBytes(file, INPUT_BYTES), child.stdin).catch(() => {});
  file.signal.addEventListener('abort', stop);
  try {
    for await (const bytes of child.stdout) yield bytes as Buffer;
    const [code] = (await closed) as [number | null];
    file.signal.throwIfAborted();
    if (code === 0) return;
    if (!/memory/i.test(complaint)) throw new Refusal('corrupt');
    throw new Refusal('unreadable', 'Unpacking that file takes more memory than the agent allows. Download it.', true);
  } finally {
    file.signal.removeEventListener('abort', stop);
    stop();
  }
}
