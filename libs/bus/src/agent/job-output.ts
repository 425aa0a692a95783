import { PROTOCOL_VERSION, type HostMessageType } from '@fleetfind/contracts';
import type { Redis } from 'ioredis';
import { setTimeout as delay } from 'node:timers/promises';
import { outlastOutage } from '../connection';
import type { HostKeys } from '../host-keys';
import { script } from '../script';

const MAX_UNREAD_BYTES = 2 * 1024 * 1024;

/** Gives the stream's length, or 0 if the gateway has deleted it. Explicit ids make a resent entry harmless. */
const append = script<number>(
  'ffAppend',
  `local last = redis.call('XREVRANGE', KEYS[1], '+', '-', 'COUNT', 1)[1]
  if not last then return 0 end
  if tonumber(string.match(last[1], '%d+')) < tonumber(ARGV[1]) then
    redis.call('XADD', KEYS[1], ARGV[1] .. '-0', 'v', ${PROTOCOL_VERSION}, 'type', ARGV[2], 'json', ARGV[3])
    redis.call('PUBLISH', ARGV[4], ARGV[5])
  end
  return redis.call('XLEN', KEYS[1])`,
);

/** Writes one job's messages to its stream, in order. */
export class JobOutput {
  /** Entry 1 is the claim. */
  private seq = 1;
  private queue: Promise<unknown> = Promise.resolve();
  /** The sizes of the entries that are still in the stream, oldest first. */
  private unread: number[] = [];

  constructor(
    private readonly redis: Redis,
    private readonly keys: HostKeys,
    private readonly jobId: string,
    /** Aborted here when the stream is gone; once aborted, nothing more is written. */
    private readonly gone: AbortController,
  ) {}

  write(type: HostMessageType, json: string): Promise<void> {
    const written = this.queue.then(() => this.append(type, json));
    this.queue = written;
    return written;
  }

  /** Waits while too much is unread. */
  async drain(signal: AbortSignal): Promise<void> {
    for (let pauseMs = 2; this.isBacklogged() && !signal.aborted; pauseMs = Math.min(pauseMs * 2, 200)) {
      await delay(pauseMs);
      await this.track(() => this.redis.xlen(this.keys.stream(this.jobId)));
    }
  }

  private isBacklogged(): boolean {
    // The gateway leaves the last entry that it read in place.
    const bytes = this.unread.slice(1).reduce((sum, size) => sum + size, 0);
    return !this.gone.signal.aborted && (bytes > MAX_UNREAD_BYTES || this.unread.length > 1_000);
  }

  private async append(type: HostMessageType, json: string): Promise<void> {
    const args = [++this.seq, type, json, this.keys.wroteChannel, this.jobId];
    this.unread.push(json.length);
    await this.track(() => append(this.redis, [this.keys.stream(this.jobId)], args));
  }

  private async track(streamLength: () => Promise<number>): Promise<void> {
    if (this.gone.signal.aborted) return;
    const length = await outlastOutage(streamLength, this.gone.signal).catch(() => 0);
    if (length) this.unread = this.unread.slice(-length);
    else this.gone.abort();
  }
}
