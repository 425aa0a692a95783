import { fork, type ChildProcess } from 'node:child_process';
import type { EngineSettings } from '../engine-api';
import type { FromEngine, ToEngine } from './messages';

const PING_MS = 2_000;
/** Counted in pings, so that an agent that was itself suspended does not take the engine for hung. */
const MOST_UNANSWERED_PINGS = 8;
/** A thread that is stuck on a dead mount can keep even a killed process from ending. */
const EXIT_PATIENCE_MS = 1_000;
const STDERR_KEPT = 1_000;

/** By default V8 lets garbage grow to several times the live heap, which here is the cache. */
const NODE_FLAGS = ['--max-semi-space-size=4', '--heap-growing-percent=20', '--single-threaded-gc'];
const PASSED_VARIABLES = /^(PATH|TZ|TMPDIR|LANG|LC_\w+|LD_LIBRARY_PATH|NODE_V8_COVERAGE)$/;

/** One life of the engine's process. */
export class EngineChild {
  private readonly child: ChildProcess;
  private readonly pinger: NodeJS.Timeout;
  private readonly exited: Promise<unknown>;
  private unanswered = 0;
  private stderr = '';
  private isOver = false;

  constructor(
    entry: string,
    settings: EngineSettings,
    onMessage: (message: FromEngine) => void,
    private readonly onEnd: (why: string) => void,
  ) {
    const inherited = Object.entries(process.env).filter(([name]) => PASSED_VARIABLES.test(name));
    this.child = fork(entry, [], {
      execPath: process.execPath,
      execArgv: NODE_FLAGS,
      env: { ...Object.fromEntries(inherited), UV_THREADPOOL_SIZE: '16', MALLOC_ARENA_MAX: '2' },
      cwd: '/',
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      // In a process group of its own, it can be killed together with the programs that it started.
      detached: true,
    });
    this.exited = new Promise((resolve) => this.child.once('exit', resolve).once('error', resolve));
    this.child.stderr?.on(
      'data',
      (chunk: Buffer) => (this.stderr = (this.stderr + chunk.toString()).slice(-STDERR_KEPT)),
    );
    this.child.on('message', (messages: FromEngine[]) => {
      this.unanswered = 0;
      for (const message of messages) if (!this.isOver) onMessage(message);
    });
    this.child.on('error', (error) => this.end(`could not run (${error.message})`));
    this.child.on('exit', (code, signal) => {
      const error = /^\w*Error\b.*/m.exec(this.stderr)?.[0];
      this.end(`ended unexpectedly (${error ?? signal ?? `exit code ${code}`})`);
    });
    this.pinger = setInterval(() => {
      if (this.unanswered++ >= MOST_UNANSWERED_PINGS) this.end('stopped answering');
      else this.send({ type: 'ping' });
    }, PING_MS);
    this.send({ type: 'settings', settings });
  }

  /** A send fails only when the process is gone, which `onEnd` reports. */
  send(message: ToEngine): void {
    if (!this.isOver && this.child.connected) this.child.send(message, () => {});
  }

  async close(): Promise<void> {
    this.end('was shut down');
    let timer: NodeJS.Timeout | undefined;
    await Promise.race([this.exited, new Promise((resolve) => (timer = setTimeout(resolve, EXIT_PATIENCE_MS)))]);
    clearTimeout(timer);
  }

  private end(why: string): void {
    if (this.isOver) return;
    this.isOver = true;
    clearInterval(this.pinger);
    const { child } = this;
    try {
      if (child.pid) process.kill(-child.pid, 'SIGKILL');
    } catch {
      // The whole group has ended already.
    }
    child.stderr?.destroy();
    child.channel?.unref();
    child.unref();
    this.onEnd(why);
  }
}
