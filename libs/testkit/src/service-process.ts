import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { until } from './until';

/** The built command. Tests and benchmarks run from the repository's root. */
export const FLEETFIND = resolve(process.env.FLEETFIND_DIST ?? 'dist', 'fleetfind.js');

const OUTPUT_KEPT = 200_000;

export type Environment = Record<string, string | undefined>;

/** The caller's environment, less what would point a test at a real gateway or model. */
export function cleanEnvironment(): Environment {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(FLEETFIND|OPENAI)_/.test(name)));
}

/** A long-running `fleetfind` command that a test can stop, kill, freeze and start again. */
export class ServiceProcess {
  /** The latest of stdout and stderr. */
  output = '';
  /** The exit code, or null after a signal. */
  exited!: Promise<number | null>;
  private child!: ChildProcess;

  /** `launcher` goes before node, as `['ip', 'netns', 'exec', 'a']` or `['faketime', '+10 minutes']`. */
  constructor(
    public args: string[],
    public env: Environment = {},
    private readonly launcher: string[] = [],
  ) {
    this.start();
  }

  get pid(): number {
    return this.child.pid!;
  }

  get running(): boolean {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  start(): void {
    const [program = '', ...args] = [...this.launcher, process.execPath, FLEETFIND, ...this.args];
    this.output = '';
    this.child = spawn(program, args, {
      env: { ...cleanEnvironment(), ...this.env },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream
        ?.setEncoding('utf8')
        .on('data', (text: string) => (this.output = (this.output + text).slice(-OUTPUT_KEPT)));
    }
    this.exited = once(this.child, 'exit').then(([code]) => code as number | null);
  }

  /** Waits for a condition, and fails with the process's output as soon as that has exited. */
  async waitFor<Value>(
    probe: () => Value | undefined | Promise<Value | undefined>,
    timeoutMs?: number,
  ): Promise<Value> {
    const value = await until(async () => (this.running ? probe() : this), timeoutMs).catch((cause: unknown) => {
      throw new Error(`fleetfind ${this.args[0]} never got ready:\n${this.output}`, { cause });
    });
    if (value === this) throw new Error(`fleetfind ${this.args[0]} exited:\n${this.output}`);
    return value as Value;
  }

  pause(): void {
    this.child.kill('SIGSTOP');
  }

  resume(): void {
    this.child.kill('SIGCONT');
  }

  stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    this.child.kill(signal);
    this.resume();
    return this.exited;
  }

  kill(): Promise<number | null> {
    return this.stop('SIGKILL');
  }
}
