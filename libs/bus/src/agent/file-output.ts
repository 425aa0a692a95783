import type { Redis } from 'ioredis';
import { encodeFileFrame, FILE_WINDOW, type FilePart } from '../file-frame';
import { Wakeup } from '../wakeup';

/** A gateway repeats its last acknowledgement while its client is slow, so this much silence means that it is gone. */
const SILENCE_MS = 60_000;

/** Sends a file over Pub/Sub, so that its bytes never reach Redis's disk. */
export class FileOutput {
  private seq = 0;
  private acknowledged = 0;
  private heardAt = performance.now();
  private readonly wakeup = new Wakeup();

  constructor(
    private readonly redis: Redis,
    private readonly channel: string,
    private readonly stop: AbortController,
  ) {}

  acknowledge(seq: number): void {
    this.acknowledged = Math.max(this.acknowledged, seq);
    this.heardAt = performance.now();
    this.wakeup.wake();
  }

  /** Rejects once nobody is listening. */
  async send(part: FilePart): Promise<void> {
    const { signal } = this.stop;
    while (this.seq - this.acknowledged >= FILE_WINDOW && !signal.aborted) {
      await this.wakeup.wait(SILENCE_MS, signal);
      if (performance.now() - this.heardAt >= SILENCE_MS) this.stop.abort();
    }
    signal.throwIfAborted();
    const listeners = await this.redis.publish(this.channel, encodeFileFrame(++this.seq, part));
    if (!listeners) this.stop.abort();
  }
}
