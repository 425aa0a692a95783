import { createGunzip, type Gunzip } from 'node:zlib';
import { Refusal } from '../../access/refusal';

/** Gives the same bytes each time that it is called. */
export type Source = () => AsyncGenerator<Buffer>;

export const INPUT_BYTES = 128 * 1024;
/** zlib's thread waits for this one after each, so they are large. */
const OUTPUT_BYTES = 1024 * 1024;
const NARROWING = 512;

interface Attempt {
  /** From this offset on, input is written `step` bytes at a time. */
  carefulFrom: number;
  step: number;
  written: number;
  isAllWritten?: true;
}

async function feed(source: Source, gunzip: Gunzip, attempt: Attempt): Promise<void> {
  // A write that fails never calls back, and the source may have a program to end.
  let endWrite: (hasFailed: unknown) => void = () => {};
  gunzip.once('close', () => endWrite(true));
  for await (const bytes of source()) {
    for (let at = 0; at < bytes.length;) {
      const ahead = attempt.carefulFrom - attempt.written;
      const piece = bytes.subarray(at, at + (ahead > 0 ? ahead : attempt.step));
      if (await new Promise((resolve) => gunzip.write(piece, (endWrite = resolve)))) return;
      at += piece.length;
      attempt.written += piece.length;
    }
  }
  attempt.isAllWritten = true;
  gunzip.end();
}

/** zlib drops the output of the write that fails, so the way to the damage is taken again in smaller writes. */
export async function* inflate(source: Source, storedBytes: number): AsyncGenerator<Buffer> {
  let given = 0;
  for (let attempt: Attempt = { carefulFrom: 0, step: INPUT_BYTES, written: 0 }; ;) {
    const gunzip = createGunzip({ chunkSize: Math.min(OUTPUT_BYTES, 1_024 + 16 * storedBytes) });
    feed(source, gunzip, attempt).catch((error: Error) => gunzip.destroy(error));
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
      const rest = gunzip.read() as Buffer | null;
      if (rest) yield unseen(rest);
      if (!String((error as NodeJS.ErrnoException).code).startsWith('Z_')) throw error;
      if (attempt.step === 1 || attempt.isAllWritten) throw new Refusal('corrupt');
      attempt = { carefulFrom: attempt.written, step: Math.ceil(attempt.step / NARROWING), written: 0 };
    }
  }
}
