import { PROTOCOL_VERSION, type HostMessageType } from '@fleetfind/contracts';
import type { Redis } from 'ioredis';
import { setTimeout as delay, setImmediate as nextTurnOfLoop } from 'node:timers/promises';
import { outlastOutage } from '../connection';
import { MAX_UNREAD_ENTRIES, type HostKeys } from '../host-keys';
import { script } from '../script';

const MAX_UNREAD_BYTES = 2 * 1024 * 1024;

/**
 * Appends each number, type and JSON that follows the channel and job id. Gives the stream's length, or 0 if the
 * gateway has deleted it. Explicit ids make resending harmless.
 */
const append = script<number>(
  'ffAppend',
  `local last = redis.call('XREVRANGE', KEYS[1], '+', '-', 'COUNT', 1)[1]
  if not last then return 0 end
  if tonumber(string.match(last[1], '%d+')) < tonumber(ARGV[3]) then
    for i = 3, #ARGV, 3 do
      redis.call('XADD', KEYS[1], ARGV[i] .. '-0', 'v', ${PROTOCOL_VERSION}, 'type', ARGV[i + 1], 'json', ARGV[i + 2])
    end
    redis.call('PUBLISH', ARGV[1], ARGV[2])
  end
  return redis.call('XLEN', KEYS[1])`,
);

/** Writes one job's messages to its stream, in order. Those that come close together share a round trip. */
export class JobOutput {
  /** Entry 1 is the claim. */
  private seq = 1;
  private unsent: (string | number | Buffer)[] = [];
  private scheduled = false;
  private sent: Promise<void> = Promise.resolve();
  /** The sizes of the messages that the gateway has not deleted, oldest first; the last is number `seq`. */
  private unread: number[] = [];

  constructor(
    private readonly redis: Redis,
    private readonly keys: HostKeys,
    private readonly jobId: string,
    /** Aborted here when the stream is gone; once aborted, nothing more is written. */
    private readonly gone: AbortController,
  ) {}

  write(type: HostMessageType, json: string | Buffer): void {
    this.unsent.push(++this.seq, type, json);
    this.unread.push(json.length);
    this.schedule();
  }

  /** Resolves once all that was written is in Redis, or never can be. */
  flushed(): Promise<void> {
    return this.sent;
  }

  /** Waits while too much is unread. */
  async drain(signal: AbortSignal): Promise<void> {
    for (let pauseMs = 4; this.isBacklogged() && !signal.aborted; pauseMs = Math.min(pauseMs * 2, 200)) {
      await delay(pauseMs);
      this.schedule();
    }
  }

  private isBacklogged(): boolean {
    // The gateway leaves the last entry that it read in place.
    const bytes = this.unread.slice(1).reduce((sum, size) => sum + size, 0);
    return !this.gone.signal.aborted && (bytes > MAX_UNREAD_BYTES || this.unread.length > MAX_UNREAD_ENTRIES);
  }

  private schedule(): void {
    if (!this.scheduled) this.sent = this.sent.then(() => nextTurnOfLoop()).then(() => this.send());
    this.scheduled = true;
  }

  /** With nothing to send, it only learns how much is unread. */
  private async send(): Promise<void> {
    const { redis, keys, jobId, gone } = this;
    const [messages, lastSent] = [this.unsent.splice(0), this.seq];
    this.scheduled = false;
    if (gone.signal.aborted) return;
    const stream = keys.stream(jobId);
    const command = (): Promise<number> =>
      messages.length ? append(redis, [stream], [keys.wroteChannel, jobId, ...messages]) : redis.xlen(stream);
    const length = await outlastOutage(command, gone.signal).catch(() => 0);
    if (length) this.unread = this.unread.slice(-(length + this.seq - lastSent));
    else gone.abort();
  }
}
