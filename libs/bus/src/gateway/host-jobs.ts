import { PROTOCOL_VERSION, type Control, type HostJob, type HostMessage, type HostTask } from '@fleetfind/contracts';
import { Queue } from 'bullmq';
import { isOutage } from '../connection';
import { HOST_QUEUE, HostKeys, STREAM_GRACE_MS } from '../host-keys';
import { script } from '../script';
import type { Connections } from './connections';
import { badMessage, parseHostMessage, type BadMessage } from './host-message';

const ENTRIES_PER_READ = 8;

const openStream = script<unknown>(
  'ffOpenStream',
  `if redis.call('EXISTS', KEYS[1]) == 0 then
    redis.call('XADD', KEYS[1], '0-1', 'v', ${PROTOCOL_VERSION})
    redis.call('PEXPIRE', KEYS[1], ARGV[1])
  end`,
);

/**
 * Not BullMQ's own removal, which also deletes whatever keys the job's parent and children name. A host writes those
 * names, and the gateway may delete any key.
 */
const unqueue = script<unknown>(
  'ffUnqueue',
  `if redis.call('LREM', KEYS[1], 0, ARGV[1]) > 0 then redis.call('UNLINK', KEYS[2]) end`,
);

/** The gateway's side of jobs on hosts. Every method may be repeated, as after a takeover. */
export class HostJobs {
  private readonly queues = new Map<string, Queue<HostJob>>();
  private readonly watchers = new Map<string, (hostId: string) => void>();

  constructor(private readonly connections: Connections) {}

  async open(): Promise<void> {
    await this.connections.pubSub.subscribe(new HostKeys('*').wroteChannel, (jobId, channel) =>
      this.watchers.get(jobId)?.(channel.split(':')[2] ?? ''),
    );
  }

  /** Tells which host has written to its stream of this job. */
  watch(jobId: string, listener: (hostId: string) => void): () => void {
    this.watchers.set(jobId, listener);
    return () => {
      if (this.watchers.get(jobId) === listener) this.watchers.delete(jobId);
    };
  }

  async dispatch(hostId: string, jobId: string, task: HostTask, timeoutMs: number): Promise<void> {
    const stream = new HostKeys(hostId).stream(jobId);
    // Someone is waiting at a screen for a file, so it goes ahead of searches.
    const options = { jobId, lifo: task.kind !== 'search', removeOnComplete: true, removeOnFail: true };
    await this.connections.insist(async (redis) => {
      await openStream(redis, [stream], [timeoutMs + STREAM_GRACE_MS]);
      await this.queue(hostId).add(task.kind, { v: PROTOCOL_VERSION, task }, options);
    });
  }

  /** The messages after number `after`, and whether more may be waiting. */
  async read(
    hostId: string,
    jobId: string,
    after: number,
  ): Promise<{ messages: (HostMessage | BadMessage)[]; more: boolean }> {
    const stream = new HostKeys(hostId).stream(jobId);
    try {
      const entries = await this.connections.insist((redis) =>
        redis.xrangeBuffer(stream, `${after + 1}-0`, '+', 'COUNT', ENTRIES_PER_READ),
      );
      if (!entries.length && after > 1 && (await this.isEmptied(stream)))
        return { messages: [badMessage("Redis has lost some of this host's answer in a crash.")], more: false };
      const messages = entries.map(([id, fields], index) => parseHostMessage(after + 1 + index, String(id), fields));
      return { messages, more: entries.length === ENTRIES_PER_READ };
    } catch (error) {
      if (!String(error).includes('WRONGTYPE')) throw error;
      return { messages: [badMessage('The agent replaced its stream with something else.')], more: false };
    }
  }

  /** Deletes the messages before number `seq`, which lets a paused agent go on. */
  trim(hostId: string, jobId: string, seq: number): void {
    this.send((redis) => redis.xtrim(new HostKeys(hostId).stream(jobId), 'MINID', `${seq}-0`));
  }

  /** Deletes the job's stream: an agent that has not started never will, and one that has can write no more. */
  discard(hostId: string, jobId: string): void {
    this.send((redis) => redis.unlink(new HostKeys(hostId).stream(jobId)));
  }

  /** Ends a job that may still be queued or running. */
  withdraw(hostId: string, jobId: string): void {
    this.discard(hostId, jobId);
    this.control(hostId, { type: 'stop', job: jobId });
    const keys = new HostKeys(hostId);
    this.send((redis) => unqueue(redis, [keys.waiting, keys.job(jobId)], [jobId]));
  }

  control(hostId: string, control: Control): void {
    this.send((redis) => redis.publish(new HostKeys(hostId).controlChannel, JSON.stringify(control)));
  }

  async setConcurrency(hostId: string, concurrency: number): Promise<void> {
    await this.connections.prompt.set(new HostKeys(hostId).concurrency, concurrency);
    this.control(hostId, { type: 'settings' });
  }

  async queued(hostId: string): Promise<number> {
    return this.connections.prompt
      .llen(new HostKeys(hostId).waiting)
      .catch((error: unknown) => (isOutage(error) ? Promise.reject(error) : 0));
  }

  async forget(hostId: string): Promise<void> {
    const queue = this.queues.get(hostId);
    this.queues.delete(hostId);
    await queue?.close();
  }

  /** A trim leaves the last message read, unless Redis has lost it. The agent then stops, and can tell nobody. */
  private isEmptied(stream: string): Promise<boolean> {
    return this.connections.insist(async (redis) => !(await redis.xlen(stream)) && (await redis.exists(stream)) === 1);
  }

  /** For clean-up and hints. These fail only where a host has spoilt its own keys, which then expire or are measured. */
  private send(command: Parameters<Connections['insist']>[0]): void {
    this.connections.insist(command).catch(() => undefined);
  }

  private queue(hostId: string): Queue<HostJob> {
    let queue = this.queues.get(hostId);
    if (!queue) {
      queue = new Queue<HostJob>(HOST_QUEUE, {
        connection: this.connections.patient,
        prefix: new HostKeys(hostId).prefix,
        skipVersionCheck: true,
        // Otherwise a Queue made during an outage would fail for good.
        skipWaitingForReady: true,
        streams: { events: { maxLen: 1 } },
      });
      // The connection reports its own errors, once.
      queue.on('error', () => undefined);
      this.queues.set(hostId, queue);
    }
    return queue;
  }
}
