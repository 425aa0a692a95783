import { Queue, Worker, type Job } from 'bullmq';
import type { ErrorListener } from '../connection';
import type { Connections } from './connections';

const QUEUE = 'coordinate';
const PREFIX = 'ff:turns';
const UNLIMITED = 1_000_000;

const jobIdOf = (turnId: string): string => `turn-${turnId}`;

/** Hands each turn to one gateway, and to another when that one dies or lets go. */
export class TurnQueue {
  private readonly queue: Queue;
  private worker?: Worker;

  constructor(
    private readonly connections: Connections,
    private readonly onError: ErrorListener,
  ) {
    const options = { connection: connections.prompt, prefix: PREFIX, streams: { events: { maxLen: 1 } } };
    this.queue = new Queue(QUEUE, options).on('error', () => undefined);
  }

  /** Does nothing if the turn already has its job. */
  async add(turnId: string): Promise<void> {
    const options = { jobId: jobIdOf(turnId), attempts: UNLIMITED, removeOnComplete: true, removeOnFail: true };
    await this.queue.add('turn', { turnId }, options);
  }

  async withoutJob(turnIds: string[]): Promise<string[]> {
    const checks = turnIds.map((turnId) => ['exists', this.queue.toKey(jobIdOf(turnId))]);
    const replies = await this.connections.prompt.pipeline(checks).exec();
    return turnIds.filter((_turnId, index) => replies?.[index]?.[1] === 0);
  }

  /** When `coordinate` rejects, the turn goes back to the queue. */
  serve(coordinate: (turnId: string) => Promise<void>): void {
    this.worker = new Worker(QUEUE, (job: Job<{ turnId: string }>) => coordinate(job.data.turnId), {
      connection: this.connections.patient,
      prefix: PREFIX,
      // A turn mostly waits for hosts, so there is no reason to queue one behind another.
      concurrency: UNLIMITED,
      // A dead gateway's turns move after at most the lock and two checks.
      lockDuration: 5_000,
      lockRenewTime: 2_000,
      stalledInterval: 1_000,
      maxStalledCount: UNLIMITED,
      runRetryDelay: 250,
    }).on('error', this.onError);
  }

  /** Takes no more turns, and resolves once those that it has are done or back in the queue. */
  async stopServing(): Promise<void> {
    await this.worker?.close(this.connections.patient.status !== 'ready');
  }
}
