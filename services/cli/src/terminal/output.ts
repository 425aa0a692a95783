import { fstatSync } from 'node:fs';
import { escapeJson, escapeLines } from './escape';
import { lookOf, type Colour } from './look';

export type Write = (data: string | Uint8Array) => Promise<void>;

/** The reader of stdout has all that it wants, as `head` does. */
export class ClosedPipe extends Error {}

let statusShown = false;

/** A failed write also reaches its callback, but an `error` that nobody hears ends the process with a trace. */
export function quiet(stream: NodeJS.WriteStream): NodeJS.WriteStream {
  return stream.listeners('error').includes(ignore) ? stream : stream.on('error', ignore);
}
function ignore(): void {}

export function clearStatus(): void {
  if (statusShown) quiet(process.stderr).write('\r\x1b[K');
  statusShown = false;
}

/** A line on a terminal that the next output replaces. */
export function showStatus(text: string): void {
  // Behind a pipe, another program draws on the same terminal.
  if (!process.stderr.isTTY || process.env.TERM === 'dumb' || fstatSync(1).isFIFO()) return;
  // Wrapping is off meanwhile, or a long line could not be erased.
  quiet(process.stderr).write(`\r\x1b[K\x1b[?7l${lookOf(process.stderr).show(text, 'dim')}\x1b[?7h\r`);
  statusShown = true;
}

/** Writes to stdout, and waits until that is taken, so a slow reader slows the command instead of filling memory. */
export const print: Write = (data) => {
  if (!data.length) return Promise.resolve();
  clearStatus();
  return new Promise((resolve, reject) => {
    quiet(process.stdout).write(data, (error?: NodeJS.ErrnoException | null) => {
      if (!error) resolve();
      else reject(error.code === 'EPIPE' || error.code === 'ECONNRESET' ? new ClosedPipe() : error);
    });
  });
};

export function printJsonLines(json: readonly string[]): Promise<void> {
  const text = json.length ? `${json.join('\n')}\n` : '';
  return print(process.stdout.isTTY ? escapeJson(text) : text);
}

export function printJson(...values: unknown[]): Promise<void> {
  return printJsonLines(values.map((value) => JSON.stringify(value)));
}

/** Writes words for a person to stderr, with no line end. They are always escaped, as logs are read on terminals too. */
export function say(text: string, colour?: Colour): void {
  clearStatus();
  const look = lookOf(process.stderr);
  const lines = escapeLines(text).split('\n');
  quiet(process.stderr).write(lines.map((line) => look.show(line, colour)).join('\n'));
}

export function tell(line: string, colour?: Colour): void {
  say(`${line}\n`, colour);
}
