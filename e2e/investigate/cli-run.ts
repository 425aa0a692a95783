import { cleanEnvironment, FLEETFIND, until, type Environment, type TestApi } from '@fleetfind/testkit';
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { quote } from 'shlex';

export interface CliOptions {
  env?: Environment;
  cwd?: string;
  input?: string;
  /** Runs it on a pseudo-terminal, where stderr joins stdout. */
  terminal?: boolean;
}

/** One run of the built command, as one token. */
export class CliRun {
  readonly child: ChildProcessWithoutNullStreams;
  readonly ended: Promise<this>;
  stderr = '';
  code: number | null = null;
  private readonly chunks: Buffer[] = [];

  constructor({ url, token }: Pick<TestApi, 'url' | 'token'>, args: string[], options: CliOptions = {}) {
    const env = {
      ...cleanEnvironment(),
      TERM: 'xterm',
      NO_COLOR: '',
      LC_ALL: 'C.UTF-8',
      FLEETFIND_URL: url,
      FLEETFIND_TOKEN: token,
      ...options.env,
    };
    const command = [process.execPath, FLEETFIND, ...args];
    const [program = '', ...rest] = options.terminal
      ? ['script', '-qec', command.map(quote).join(' '), '/dev/null']
      : command;
    this.child = spawn(program, rest, { env, cwd: options.cwd });
    if (!options.terminal) this.child.stdin.end(options.input);
    this.child.stdout.on('data', (chunk: Buffer) => this.chunks.push(chunk));
    this.child.stderr.setEncoding('utf8').on('data', (text: string) => (this.stderr += text));
    this.ended = once(this.child, 'close').then(([code]) => Object.assign(this, { code: code as number | null }));
  }

  get bytes(): Buffer {
    return Buffer.concat(this.chunks);
  }

  get stdout(): string {
    return this.bytes.toString();
  }

  /** The whole lines so far. */
  get lines(): string[] {
    return this.stdout.split('\n').slice(0, -1);
  }

  json<Value>(): Value[] {
    return this.lines.map((line) => JSON.parse(line) as Value);
  }

  async untilPrinted(text: string): Promise<void> {
    await until(() => this.stdout.includes(text) || this.child.exitCode !== null);
    if (!this.stdout.includes(text)) throw new Error(`It ended without printing "${text}":\n${this.stderr}`);
  }
}

export function cli(...run: ConstructorParameters<typeof CliRun>): Promise<CliRun> {
  return new CliRun(...run).ended;
}
