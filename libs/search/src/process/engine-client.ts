import {
  FleetfindError,
  messageOf,
  type DownloadTask,
  type HostTask,
  type IndexStatus,
  type Preview,
  type PreviewTask,
  type SearchEnd,
  type SearchTask,
} from '@fleetfind/contracts';
import type { DownloadSink, Engine, EngineSettings, SearchObserver } from '../engine-api';
import { EngineChild } from './engine-child';
import { endOfAbort, LONGEST_REASON, type Delivery, type FromEngine, type TaskMessage } from './messages';
import { sweepAfter } from './sweep';

/** How long a stopped search may take to hand over what it has, and to say what it covered. */
const ABORT_GRACE_MS = 500;
const RESTART_MS = 5_000;

interface Receiver {
  take(delivery: Delivery): Promise<void>;
  scanned?(count: number): void;
  following?(): void;
}

interface OpenTask {
  receive(message: TaskMessage): void;
  fail(error: Error): void;
}

/** The agent's side. The engine runs in a process that can be killed, so a hung mount cannot hang the agent. */
export class EngineClient implements Engine {
  private child: EngineChild | undefined;
  private readonly tasks = new Map<number, OpenTask>();
  private lastId = 0;
  private lastStatus: IndexStatus = { state: 'building', entries: 0 };
  private restart: NodeJS.Timeout | undefined;
  private isClosed = false;

  constructor(
    private readonly entry: string,
    private readonly settings: EngineSettings,
  ) {
    this.running();
  }

  async search(task: SearchTask, observer: SearchObserver, signal: AbortSignal): Promise<SearchEnd> {
    let scanned = 0;
    const receiver: Receiver = {
      take: async (delivery) => ('batch' in delivery ? observer.batch(delivery.batch) : undefined),
      scanned: (count) => observer.scanned((scanned = count)),
      following: () => observer.following(),
    };
    try {
      return (await this.perform(task, receiver, signal)) as SearchEnd;
    } catch (error) {
      const verdict = signal.aborted
        ? { state: endOfAbort(signal) }
        : { state: 'failed' as const, reason: messageOf(error).slice(0, LONGEST_REASON) };
      return { ...verdict, truncated: false, skipped: [], scanned, searched: [], missingPaths: [] };
    }
  }

  async preview(task: PreviewTask, signal: AbortSignal): Promise<Preview> {
    return (await this.perform(task, { take: async () => {} }, signal)) as Preview;
  }

  async download(task: DownloadTask, sink: DownloadSink, signal: AbortSignal): Promise<void> {
    const take = async (delivery: Delivery): Promise<void> => {
      if ('opened' in delivery) await sink.opened(delivery.opened);
      if ('bytes' in delivery) await sink.bytes(delivery.bytes);
    };
    await this.perform(task, { take }, signal);
  }

  status(): IndexStatus {
    return this.lastStatus;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.restart);
    await this.child?.close();
  }

  private running(): EngineChild {
    if (this.isClosed) throw new Error('The search engine was shut down.');
    clearTimeout(this.restart);
    return (this.child ??= new EngineChild(
      this.entry,
      this.settings,
      (message) => this.receive(message),
      (why) => this.lose(why),
    ));
  }

  private receive(message: FromEngine): void {
    if (message.type === 'status') this.lastStatus = message.status;
    else this.tasks.get(message.id)?.receive(message);
  }

  /** The next task starts a new process at once; otherwise that waits a little, in case it fails again. */
  private lose(why: string): void {
    this.child = undefined;
    this.lastStatus = { state: 'building', entries: 0 };
    const error = new FleetfindError(503, 'unreadable', `The search engine on this host ${why}. Try again.`);
    for (const task of this.tasks.values()) task.fail(error);
    if (!this.isClosed) this.restart = setTimeout(() => this.running(), RESTART_MS);
  }

  private async perform(task: HostTask, receiver: Receiver, signal: AbortSignal): Promise<unknown> {
    signal.throwIfAborted();
    const child = this.running();
    const id = ++this.lastId;
    const outcome = deferred();
    let grace: NodeJS.Timeout | undefined;
    let taking = Promise.resolve();
    let hasResult = false;
    /** Deliveries are taken one at a time, and the result waits for them all. */
    const inTurn = (step: () => unknown): void => {
      taking = taking.then(async () => {
        if (this.tasks.has(id)) await step();
      });
      taking.catch(outcome.reject);
    };
    const receive = (message: TaskMessage): void => {
      hasResult ||= message.type === 'result';
      if (message.type === 'delivery') {
        inTurn(async () => {
          if (!signal.aborted || endOfAbort(signal) === 'timeout') await receiver.take(message.delivery);
          if (!hasResult) child.send({ type: 'ack', id });
          if ('batch' in message.delivery) sweepAfter(message.delivery);
        });
      } else if (message.type === 'scanned') receiver.scanned?.(message.count);
      else if (message.type === 'following') inTurn(() => receiver.following?.());
      else if (message.type === 'error')
        outcome.reject(new FleetfindError(message.status, message.code, message.message));
      else
        inTurn(() =>
          isOvertaken(message.result, signal) ? outcome.reject(signal.reason) : outcome.resolve(message.result),
        );
    };
    const abort = (): void => {
      child.send({ type: 'abort', id, state: endOfAbort(signal) });
      if (task.kind === 'search') grace = setTimeout(() => outcome.reject(signal.reason), ABORT_GRACE_MS);
      else outcome.reject(signal.reason);
    };
    this.tasks.set(id, { receive, fail: outcome.reject });
    signal.addEventListener('abort', abort);
    child.send({ type: 'task', id, task });
    try {
      return await outcome.promise;
    } catch (error) {
      child.send({ type: 'abort', id, state: 'cancelled' });
      throw error;
    } finally {
      this.tasks.delete(id);
      signal.removeEventListener('abort', abort);
      clearTimeout(grace);
    }
  }
}

/** The search had ended when it was stopped, but its last batches may not have been taken. */
function isOvertaken(result: SearchEnd | Preview | undefined, signal: AbortSignal): boolean {
  return signal.aborted && result !== undefined && 'state' in result && result.state !== endOfAbort(signal);
}

function deferred(): {
  promise: Promise<unknown>;
  resolve: (value: unknown) => void;
  reject: (error: unknown) => void;
} {
  let settle!: { resolve: (value: unknown) => void; reject: (error: unknown) => void };
  const promise = new Promise((resolve, reject) => (settle = { resolve, reject }));
  return { promise, ...settle };
}
