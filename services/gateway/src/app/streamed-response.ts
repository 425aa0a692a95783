import type { FastifyReply } from 'fastify';
import { once } from 'node:events';
import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';

/** A client that takes nothing for this long is dropped. */
const STALL_MS = 60_000;

/** A response that is written by hand, at its client's pace, and ends cleanly only when it is whole. */
export class StreamedResponse {
  /** Aborts when the connection is gone. */
  readonly closed: AbortSignal;
  private readonly raw: ServerResponse;

  constructor(private readonly reply: FastifyReply) {
    const closing = new AbortController();
    this.closed = closing.signal;
    this.raw = reply.raw;
    // Not the request's `close`, which fires as soon as a POST's body has been read.
    if (this.raw.destroyed) closing.abort();
    else this.raw.once('close', () => closing.abort());
  }

  begin(headers: OutgoingHttpHeaders): void {
    void this.reply.hijack();
    this.raw.writeHead(200, {
      ...(this.reply.getHeaders() as OutgoingHttpHeaders),
      'X-Accel-Buffering': 'no',
      ...headers,
    });
    this.raw.flushHeaders();
  }

  async write(data: Buffer | string): Promise<void> {
    this.closed.throwIfAborted();
    if (this.raw.write(data)) return;
    const stall = setTimeout(this.destroy, STALL_MS);
    await once(this.raw, 'drain', { signal: this.closed }).finally(() => clearTimeout(stall));
  }

  /** For filler, which a client that is behind does not need. */
  writeIfIdle(data: string): void {
    if (!this.raw.writableNeedDrain && !this.raw.destroyed) this.raw.write(data);
  }

  end(): void {
    this.raw.end();
  }

  readonly destroy = (): void => void this.raw.destroy();
}
