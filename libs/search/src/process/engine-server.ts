import { FleetfindError, messageOf, type HostTask, type Preview, type SearchEnd } from '@fleetfind/contracts';
import { AccessPolicy } from '../access/access-policy';
import { ListingCache } from '../cache/listing-cache';
import type { EngineSettings } from '../engine-api';
import { downloadFile } from '../files/download-file';
import { previewFile } from '../files/preview-file';
import { ENTRY_TYPES, type EntryType } from '../names/segment';
import type { BytePath } from '../paths/byte-path';
import { Search } from '../search';
import type { Inotify } from '../sys/inotify';
import { BackgroundIndex } from '../walk/background-index';
import { resolvePaths } from '../walk/resolve-paths';
import { findStartPaths } from '../walk/start-paths';
import { beginWalk, NO_REPORT, type EngineParts } from '../walk/walk-context';
import { StartsWalk } from '../walk/walk-starts';
import { groupsOf, placesIn } from '../workers/entry-batch';
import type { WorkerPool } from '../workers/worker-pool';
import type { Delivery, ToEngine } from './messages';
import { post } from './post';
import { sweepAfter } from './sweep';

const UNACKNOWLEDGED = 4;
const STATUS_MS = 200;

class RunningTask {
  readonly controller = new AbortController();
  private credit = UNACKNOWLEDGED;
  private readonly waiting: (() => void)[] = [];

  constructor(readonly id: number) {
    this.controller.signal.addEventListener('abort', () => this.waiting.splice(0).forEach((resume) => resume()));
  }

  async deliver(delivery: Delivery): Promise<void> {
    post({ type: 'delivery', id: this.id, delivery });
    sweepAfter(delivery);
    if (--this.credit <= 0 && !this.controller.signal.aborted)
      await new Promise<void>((resume) => this.waiting.push(resume));
  }

  acknowledge(): void {
    if (++this.credit > 0) this.waiting.shift()?.();
  }
}

/** The engine's side of the channel to the agent. Its thread never waits for a file system. */
export class EngineServer {
  private readonly parts: EngineParts;
  private readonly index: BackgroundIndex;
  private readonly tasks = new Map<number, RunningTask>();

  constructor(settings: EngineSettings, pool: WorkerPool, inotify: Inotify | undefined) {
    const policy = new AccessPolicy(settings, {
      isRemote: (realPath) => this.parts.cache.mounts.mountOf(realPath).kind === 'remote',
      resolve: async (path, signal) =>
        (await resolvePaths(beginWalk(this.parts, { signal, turns: 0 }, NO_REPORT), [path]))[0]!,
      listFiles: () => this.every(ENTRY_TYPES.file),
      listLinks: () => this.every(ENTRY_TYPES.symlink),
    });
    this.parts = { pool, policy, cache: new ListingCache(pool, inotify, settings.cache) };
    this.index = new BackgroundIndex(this.parts);
    const reporting = setInterval(() => this.postStatus(), STATUS_MS);
    void this.index.build().then(() => {
      clearInterval(reporting);
      this.postStatus();
    });
  }

  receive(message: ToEngine): void {
    if (message.type === 'ping') this.postStatus();
    else if (message.type === 'task') void this.serve(new RunningTask(message.id), message.task);
    else if (message.type === 'ack') this.tasks.get(message.id)?.acknowledge();
    else if (message.type === 'abort') {
      const name = message.state === 'timeout' ? 'TimeoutError' : 'AbortError';
      this.tasks.get(message.id)?.controller.abort(new DOMException('The task was stopped.', name));
    }
  }

  private postStatus(): void {
    post({ type: 'status', status: this.index.status() });
  }

  private async serve(running: RunningTask, task: HostTask): Promise<void> {
    const { id } = running;
    this.tasks.set(id, running);
    try {
      const result = await this.perform(running, task);
      this.postStatus();
      post({ type: 'result', id, result });
    } catch (error) {
      const { status, code } = error instanceof FleetfindError ? error : { status: 500, code: 'unreadable' };
      post({ type: 'error', id, status, code, message: messageOf(error) });
    }
    this.tasks.delete(id);
  }

  private async perform(running: RunningTask, task: HostTask): Promise<SearchEnd | Preview | undefined> {
    const { id } = running;
    const { signal } = running.controller;
    const { policy, cache } = this.parts;
    if (task.kind === 'search') {
      return new Search(this.parts, task, {
        batch: (batch) => running.deliver({ batch }),
        scanned: (count) => post({ type: 'scanned', id, count }),
        following: () => post({ type: 'following', id }),
      }).run(signal);
    }
    await policy.refresh();
    cache.catchUp();
    if (task.kind === 'preview') return previewFile(policy, task, signal);
    const sink = {
      opened: (opened: number): Promise<void> => running.deliver({ opened }),
      bytes: (bytes: Buffer): Promise<void> => running.deliver({ bytes }),
    };
    await downloadFile(policy, task, sink, signal);
    return undefined;
  }

  /** The real paths of the entries of one type, in all local roots. */
  private async *every(type: EntryType): AsyncGenerator<BytePath[]> {
    const context = beginWalk(this.parts, { signal: new AbortController().signal, turns: 0 }, NO_REPORT);
    const { starts } = await findStartPaths(context, {}, { contents: false });
    for await (const { batch } of new StartsWalk(context, starts, { types: [type], localOnly: true }).batches()) {
      yield groupsOf(batch)
        .flatMap(placesIn)
        .map(({ realPath }) => realPath);
    }
  }
}
