import { rgPath } from '@vscode/ripgrep';
import { spawn, type ChildProcess, type StdioOptions } from 'node:child_process';

const COMMON_FLAGS = ['--no-config', '--no-mmap', '--text', '--encoding=none', '--no-heading', '--color=never'];
const REGEX_LIMITS = ['--regex-size-limit=10M', '--dfa-size-limit=10M'];
const LONGEST_COMPLAINT = 1_500;

export interface RipgrepEnd {
  code: number | null;
  complaint: string;
}

export interface RipgrepOptions {
  flags: string[];
  stdio: StdioOptions;
  signal: AbortSignal;
  /** A program and its arguments, to run ripgrep through. */
  through?: string[];
  /** Called for each line of output, given one character a byte. */
  onRecord(record: string): void;
}

/** Starts ripgrep, which dies as soon as the signal aborts. `ended` never rejects. */
export function startRipgrep(options: RipgrepOptions): { child: ChildProcess; ended: Promise<RipgrepEnd> } {
  const { flags, stdio, signal, through = [] } = options;
  const [program, ...rest] = [...through, rgPath, ...COMMON_FLAGS, ...REGEX_LIMITS, ...flags];
  const child = spawn(program!, rest, { stdio, env: { PATH: process.env.PATH } });
  const kill = (): void => void child.kill('SIGKILL');
  if (signal.aborted) kill();
  signal.addEventListener('abort', kill);
  let unfinished = '';
  let complaint = '';
  child.stdout?.on('data', (bytes: Buffer) => {
    const records = (unfinished + bytes.toString('latin1')).split('\n');
    unfinished = records.pop()!;
    for (const record of records) options.onRecord(record);
  });
  child.stderr?.on('data', (bytes: Buffer) => (complaint = (complaint + bytes.toString()).slice(-LONGEST_COMPLAINT)));
  child.stdin?.on('error', () => {});
  const ended = new Promise<RipgrepEnd>((resolve) => {
    child.on('error', (error) => resolve({ code: null, complaint: error.message }));
    child.on('close', (code) => resolve({ code, complaint }));
  });
  return { child, ended: ended.finally(() => signal.removeEventListener('abort', kill)) };
}
