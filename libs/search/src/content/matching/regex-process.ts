import { FleetfindError } from '@fleetfind/contracts';
import type { ChildProcess } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { NEWLINE } from '../reading/line-blocks';
import { startRipgrep } from './ripgrep';

const USAGE_ERROR = 2;
/** ripgrep's input buffer, which triples whenever a line does not fit. */
const BUFFER_BYTES = 64 * 1024;
const BUFFER_GROWTH = 3;
/** Lines that are not UTF-8, so that few patterns find anything in them. */
const PADDING = Buffer.alloc(BUFFER_BYTES, `${'\xff'.repeat(1_023)}\n`, 'latin1');

interface Request {
  start: number;
  end: number;
  found(offset: number, length: number): void;
  resolve(): void;
  reject(error: unknown): void;
}

function badRegex(pattern: string, complaint: string): FleetfindError {
  const cause = (/^error: (.*)/m.exec(complaint)?.[1] ?? complaint.split('\n')[0]!).replace(/^rg: /, '');
  const remedy = "Correct it (the syntax is ripgrep's), or leave out regex to search for the text as it is.";
  return new FleetfindError(
    400,
    'bad-query',
    `The regular expression "${pattern}" cannot be used: ${cause}. ${remedy}`,
  );
}

/**
 * One ripgrep that is asked many times, over its standard input. Its engine takes linear time, which JavaScript's
 * does not. Each question ends with a line that always matches, whose offset marks the end of the answer.
 */
export class RegexProcess {
  private readonly endMark = Buffer.from(`\x01${randomInt(2 ** 47)}\x01\n`);
  private readonly child: ChildProcess;
  private readonly requests: Request[] = [];
  private written = 0;
  private bufferBytes = BUFFER_BYTES;
  private padding: NodeJS.Immediate | undefined;
  private failure: unknown;

  /** Reports the offset of each matching line, or the offset and length of each match. */
  constructor(pattern: string, caseSensitive: boolean, reports: 'lines' | 'matches', signal: AbortSignal) {
    const { child, ended } = startRipgrep({
      flags: [
        '--line-buffered',
        '--byte-offset',
        '--no-line-number',
        caseSensitive ? '-s' : '-i',
        reports === 'lines' ? '--max-columns=1' : '--only-matching',
        // With --crlf, `$` matches before a carriage return, but nothing can match the return itself.
        ...(/\r|\\r|\\x0d/i.test(pattern) ? [] : ['--crlf']),
        '-e',
        pattern,
        '-e',
        this.endMark.toString().trimEnd(),
        '--',
        '-',
      ],
      stdio: 'pipe',
      signal,
      onRecord: (record) => this.receive(record),
    });
    this.child = child;
    void ended.then(({ code, complaint }) => {
      if (signal.aborted) this.failure = signal.reason;
      else if (code === USAGE_ERROR) this.failure = badRegex(pattern, complaint);
      else this.failure = new Error(`ripgrep ended unexpectedly: ${complaint || 'it was killed'}.`);
      for (const request of this.requests.splice(0)) request.reject(this.failure);
    });
  }

  /** `lines` is UTF-8. Offsets count from its start. */
  ask(lines: Buffer, found: Request['found']): Promise<void> {
    if (this.failure) return Promise.reject(this.failure as Error);
    const parts = [lines, ...(lines.length && lines.at(-1) !== NEWLINE ? [Buffer.of(NEWLINE)] : []), this.endMark];
    const start = this.written;
    if (!this.padding) this.child.stdin!.cork();
    this.padding ??= setImmediate(() => this.pad());
    for (const part of parts) this.write(part);
    for (let at = 0; lines.length - at >= this.bufferBytes;) {
      const next = lines.lastIndexOf(NEWLINE, at + this.bufferBytes - 1) + 1;
      if (next > at) at = next;
      else this.bufferBytes *= BUFFER_GROWTH;
    }
    const end = this.written - this.endMark.length;
    return new Promise((resolve, reject) => this.requests.push({ start, end, found, resolve, reject }));
  }

  close(): void {
    this.child.kill('SIGKILL');
  }

  /** ripgrep 15.0 searches its buffer only once that is full, despite --line-buffered (BurntSushi/ripgrep#3194). */
  private pad(): void {
    this.padding = undefined;
    for (let padded = 0; padded < this.bufferBytes; padded += PADDING.length) this.write(PADDING);
    this.child.stdin!.uncork();
  }

  private write(bytes: Buffer): void {
    this.child.stdin!.write(bytes);
    this.written += bytes.length;
  }

  private receive(record: string): void {
    const colon = record.indexOf(':');
    const offset = Number(record.slice(0, colon));
    const request = this.requests[0];
    if (!request || colon < 0 || offset < request.start) return;
    if (offset >= request.end) this.requests.shift()!.resolve();
    else request.found(offset - request.start, record.length - colon - 1 - Number(record.endsWith('\r')));
  }
}
