import { PROTOCOL_VERSION, type Control } from '@fleetfind/contracts';
import type { Redis } from 'ioredis';
import { randomUUID } from 'node:crypto';
import { outlastOutage } from '../connection';
import { STREAM_GRACE_MS, type HostKeys } from '../host-keys';
import { script } from '../script';
import { FileOutput } from './file-output';
import { JobOutput } from './job-output';

/**
 * Gives the milliseconds left, or 0 if the job is cancelled, past its deadline or claimed before.
 * The deadline is read off the stream's expiry, so the host's clock plays no part.
 */
const claim = script<number>(
  'ffClaim',
  `local left = redis.call('PTTL', KEYS[1]) - ${STREAM_GRACE_MS}
  if left <= 0 then return 0 end
  local last = redis.call('XREVRANGE', KEYS[1], '+', '-', 'COUNT', 1)[1]
  if last[1] == '0-1' then
    redis.call('XADD', KEYS[1], '1-0', 'v', ${PROTOCOL_VERSION}, 'type', 'started', 'json', ARGV[1])
  elseif last[2][6] ~= ARGV[1] then
    return 0
  end
  return left`,
);

/** A job that this process alone runs, once, however often BullMQ delivers it. */
export class ClaimedJob {
  readonly output: JobOutput;
  readonly file: FileOutput;
  /** Aborts when the gateway wants no more of it. */
  readonly stopped: AbortSignal;
  remainingMs = 0;
  private readonly stop = new AbortController();
  private readonly gone = new AbortController();

  constructor(
    private readonly redis: Redis,
    private readonly keys: HostKeys,
    readonly id: string,
    /** A HostJob, if the gateway is of this version. */
    readonly data: unknown,
  ) {
    this.output = new JobOutput(redis, keys, id, this.gone);
    this.file = new FileOutput(redis, keys.fileChannel(id), this.stop);
    this.stopped = this.stop.signal;
    this.gone.signal.addEventListener('abort', () => this.stop.abort());
  }

  async claim(worker: string): Promise<boolean> {
    const started = JSON.stringify({ worker, attempt: randomUUID() });
    const attempt = (): Promise<number> => claim(this.redis, [this.keys.stream(this.id)], [started]);
    this.remainingMs = await outlastOutage(attempt, this.gone.signal);
    return this.remainingMs > 0;
  }

  obey(control: Control): void {
    if (control.type === 'stop') this.stop.abort();
    else if (control.type === 'ack') this.file.acknowledge(control.seq);
  }

  abandon(): void {
    this.gone.abort();
  }
}
