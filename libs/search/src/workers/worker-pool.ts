import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { Mount } from '../sys/mount-table';
import { CANCELLED, PROGRESS, type JobKind, type JobMessage, type JobOf, type ResultOf, type ThreadData } from './jobs';

/** On whose behalf jobs run. Whoever has had the fewest turns goes next; Infinity yields to everyone. */
export interface JobOwner {
  signal: AbortSignal;
  turns: number;
}

/** A network mount has stopped answering. */
export class StalledMount extends Error {}

interface Task {
  message: JobMessage;
  owner: JobOwner;
  /** The network mount that the job works on. */
  remote: string | undefined;
  resolve(result: never): void;
  reject(error: unknown): void;
}

interface Thread {
  worker: Worker;
  flags: Int32Array;
  mountInfo: string;
  task?: Task;
  /** When it took its task, or became idle. Infinity while it starts up. */
  since: number;
  progress: number;
  progressAt: number;
}

const THREADS_FOR_REMOTE_MOUNT = 2;
const MOST_LOCAL_THREADS = 8;
const CHECK_MS = 50;
/** A job that takes longer holds up only its own search: others get a further thread. */
const OVERDUE_MS = 250;
const STALLED_MS = 5_000;
const HUNG_MS = 30_000;
const SPARE_THREAD_MS = 3_000;

export class WorkerPool {
  readonly size = Math.min(Math.max(availableParallelism(), 2), 3);
  mountInfo = '';
  private threads: Thread[] = [];
  private queue: Task[] = [];
  private timer: NodeJS.Timeout | undefined;
  private readonly listening = new WeakSet<AbortSignal>();

  constructor(
    private readonly entry: URL,
    private readonly inotifyFd: number | undefined,
  ) {
    for (let count = 0; count < this.size; count++) this.spawn();
  }

  /** A job that is cancelled while it runs still resolves, with part of its answer. */
  run<Kind extends JobKind>(kind: Kind, job: JobOf<Kind>, owner: JobOwner, mount?: Mount): Promise<ResultOf<Kind>> {
    return new Promise((resolve, reject) => {
      const { signal } = owner;
      signal.throwIfAborted();
      if (!this.listening.has(signal)) signal.addEventListener('abort', () => this.cancel(signal), { once: true });
      this.listening.add(signal);
      const remote = mount?.kind === 'remote' ? mount.id : undefined;
      this.queue.push({ message: { kind, job }, owner, remote, resolve, reject });
      this.timer ??= setInterval(() => this.check(), CHECK_MS);
      this.dispatch();
    });
  }

  private cancel(signal: AbortSignal): void {
    this.rejectQueued((task) => task.owner.signal === signal, signal.reason);
    for (const { task, flags } of this.threads) if (task?.owner.signal === signal) Atomics.store(flags, CANCELLED, 1);
  }

  private rejectQueued(test: (task: Task) => boolean, error: unknown): void {
    for (const task of this.queue.filter(test)) task.reject(error);
    this.queue = this.queue.filter((task) => !test(task));
  }

  private dispatch(): void {
    for (let task = this.nextTask(); task; task = this.nextTask()) {
      const thread = this.threads.find((candidate) => !candidate.task) ?? this.spawn();
      this.queue.splice(this.queue.indexOf(task), 1);
      task.owner.turns++;
      thread.task = task;
      thread.progressAt = performance.now();
      thread.since = thread.since === Infinity ? Infinity : thread.progressAt;
      if (thread.mountInfo !== this.mountInfo) task.message.mountInfo = thread.mountInfo = this.mountInfo;
      Atomics.store(thread.flags, CANCELLED, 0);
      thread.worker.postMessage(task.message);
    }
  }

  private nextTask(): Task | undefined {
    const overdueSince = performance.now() - OVERDUE_MS;
    const local = this.threads.filter(({ task }) => task && !task.remote);
    const hasLocalRoom = (owner: JobOwner): boolean => {
      if (local.length >= MOST_LOCAL_THREADS) return false;
      if (owner.turns === Infinity) return local.length < this.size && local.every(({ task }) => task?.owner === owner);
      return local.filter(({ task, since }) => since > overdueSince || task?.owner === owner).length < this.size;
    };
    let next: Task | undefined;
    for (const task of this.queue) {
      const hasRoom = task.remote
        ? this.threads.filter((thread) => thread.task?.remote === task.remote).length < THREADS_FOR_REMOTE_MOUNT
        : hasLocalRoom(task.owner);
      if (hasRoom && (!next || task.owner.turns < next.owner.turns)) next = task;
    }
    return next;
  }

  private check(): void {
    const now = performance.now();
    for (const thread of this.threads) {
      const progress = Atomics.load(thread.flags, PROGRESS);
      if (progress !== thread.progress) Object.assign(thread, { progress, progressAt: now });
      const { task } = thread;
      if (task?.remote && now - thread.progressAt > STALLED_MS) {
        task.reject(new StalledMount());
        this.rejectQueued(({ remote }) => remote === task.remote, new StalledMount());
      }
    }
    const hung = this.threads.filter(({ task, progressAt }) => task && !task.remote && now - progressAt > HUNG_MS);
    if (hung.length >= MOST_LOCAL_THREADS)
      throw new Error('Every thread is stuck in a file system or the name service.');
    this.dispatch();
    const idle = this.threads.filter((thread) => !thread.task);
    const spare = idle.length > this.size ? idle.at(-1) : undefined;
    if (spare && now - spare.since > SPARE_THREAD_MS) {
      this.threads = this.threads.filter((thread) => thread !== spare);
      void spare.worker.terminate();
    } else if (!spare && this.queue.length === 0 && idle.length === this.threads.length) {
      clearInterval(this.timer);
      this.timer = undefined;
    }
  }

  /** A thread's failure is left unhandled, like the one above: it ends the process, and the agent starts a fresh one. */
  private spawn(): Thread {
    const flags = new Int32Array(new SharedArrayBuffer(8));
    const workerData: ThreadData = { inotifyFd: this.inotifyFd, flags };
    const worker = new Worker(this.entry, { workerData, execArgv: [] });
    const thread: Thread = { worker, flags, mountInfo: '', since: Infinity, progress: 0, progressAt: 0 };
    worker.once('online', () => (thread.since = performance.now()));
    worker.on('message', (result) => {
      const { task } = thread;
      thread.task = undefined;
      thread.since = performance.now();
      this.dispatch();
      task?.resolve(result as never);
    });
    this.threads.push(thread);
    return thread;
  }
}
