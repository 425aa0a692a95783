import { lstat, open, rename, rm, stat } from 'node:fs/promises';
import { rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { DestinationFlags } from '../flags/output-flags';
import { print, tell, type Write } from '../terminal/output';

export interface Destination {
  write: Write;
  /** Only now does a file get its name, so one that was cut never looks whole. */
  complete(): Promise<void>;
  discard(): Promise<void>;
}

const STDOUT: Destination = { write: print, complete: async () => {}, discard: async () => {} };
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const absent = (): undefined => undefined;

function removeOnExit(file: string): () => void {
  const remove = (): void => rmSync(file, { force: true });
  // A running search has its own listener, which cancels it first.
  const stop = (signal: NodeJS.Signals): void => {
    if (process.listenerCount(signal) > 1) return;
    remove();
    forget();
    process.kill(process.pid, signal);
  };
  const forget = (): void => SIGNALS.forEach((signal) => process.off(signal, stop).off('exit', remove));
  SIGNALS.forEach((signal) => process.on(signal, stop));
  process.on('exit', remove);
  return forget;
}

async function openFile(file: string, force: boolean): Promise<Destination> {
  const existing = await stat(file).catch(absent);
  if (existing && !existing.isFile()) {
    // Such as /dev/null or a named pipe, which must not be replaced.
    const device = await open(file, 'w');
    return { write: (data) => device.writeFile(data), complete: () => device.close(), discard: () => device.close() };
  }
  if (!force && (await lstat(file).catch(absent))) {
    throw new Error(`${file} exists. Add --force to replace it, or name another with --output.`);
  }
  const partial = join(dirname(file), `.fleetfind-${process.pid}.part`);
  // On its host the file may have been for root's eyes only.
  const handle = await open(partial, 'wx', 0o600).catch((error: NodeJS.ErrnoException) => {
    throw new Error(`Cannot write in ${dirname(file)} (${error.code}). Name another place with --output.`);
  });
  const forget = removeOnExit(partial);
  return {
    write: (data) => handle.writeFile(data),
    async complete() {
      await handle.close();
      await rename(partial, file);
      forget();
      tell(`Saved ${file}`);
    },
    async discard() {
      await handle.close();
      await rm(partial, { force: true });
      forget();
    },
  };
}

/** `name` serves when `output` is absent or a directory. */
export async function openDestination(name: string, { output, force = false }: DestinationFlags): Promise<Destination> {
  if (output === '-') {
    if (!process.stdout.isTTY) return STDOUT;
    throw new Error('Raw bytes could take over this terminal. Redirect stdout, or use "fleetfind preview".');
  }
  const directory = output !== undefined && (output.endsWith('/') || (await stat(output).catch(absent))?.isDirectory());
  return openFile(directory ? join(output, basename(name)) : (output ?? name), force);
}

/** An export goes to stdout unless that is a terminal. */
export function openExport(name: string, { output, force }: DestinationFlags): Promise<Destination> {
  if (/\.xlsx?$/i.test(output ?? '')) throw new Error('An export is no workbook. Name it .csv, which Excel opens.');
  return openDestination(name, { output: output ?? (process.stdout.isTTY ? undefined : '-'), force });
}

export async function copyTo(
  destination: Destination,
  fetch: () => Promise<{ body: AsyncIterable<Uint8Array> }>,
): Promise<void> {
  try {
    for await (const chunk of (await fetch()).body) await destination.write(chunk);
    await destination.complete();
  } catch (error) {
    await destination.discard();
    if ((error as NodeJS.ErrnoException).code !== 'ECONNRESET') throw error;
    throw new Error('The transfer was cut before its end. Try again.', { cause: error });
  }
}
