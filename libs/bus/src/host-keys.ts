export const HOST_KEY_PREFIX = 'ff:h:';
export const HOST_USER_PREFIX = 'ff-host-';
export const HOST_QUEUE = 'jobs';

/** A job's stream outlives its deadline by this much, so that another gateway can still read it. */
export const STREAM_GRACE_MS = 600_000;

/** An agent pauses its search while more entries than this are unread. */
export const MAX_UNREAD_ENTRIES = 1_000;

/** The names of all that belongs to one host. Its Redis user can reach these and nothing else. */
export class HostKeys {
  readonly prefix: string;

  constructor(readonly hostId: string) {
    this.prefix = HOST_KEY_PREFIX + hostId;
  }

  get user(): string {
    return HOST_USER_PREFIX + this.hostId;
  }

  get everything(): string {
    return `${this.prefix}:*`;
  }

  get heartbeats(): string {
    return `${this.prefix}:heartbeats`;
  }

  get concurrency(): string {
    return `${this.prefix}:concurrency`;
  }

  /** BullMQ's list of the jobs that no process has taken. */
  get waiting(): string {
    return `${this.prefix}:${HOST_QUEUE}:wait`;
  }

  /** BullMQ's hash of one job. */
  job(jobId: string): string {
    return `${this.prefix}:${HOST_QUEUE}:${jobId}`;
  }

  get controlChannel(): string {
    return `${this.prefix}:control`;
  }

  get wroteChannel(): string {
    return `${this.prefix}:wrote`;
  }

  /** Nothing is published here: having a subscriber shows that the process is connected. */
  workerChannel(worker: string): string {
    return `${this.prefix}:worker:${worker}`;
  }

  /** Made by the gateway and never by the agent, so deleting it cancels the job for good. */
  stream(jobId: string): string {
    return `${this.prefix}:out:${jobId}`;
  }

  fileChannel(jobId: string): string {
    return `${this.prefix}:file:${jobId}`;
  }
}
