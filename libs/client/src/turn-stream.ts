import { FleetfindError, KEEP_ALIVE_MS, type DoneEvent, type TurnEvent, type TurnRequest } from '@fleetfind/contracts';
import { asNetworkError, errorOf, NO_REPLY, notAGateway } from './api-error';
import type { FrameBatch } from './frame-batch';
import { isPassing, RetryBudget, type Retry } from './retry-budget';
import type { HttpReply, HttpRequest, Transport } from './transport';

/** Long enough for a reload, every retry, and a press on the button that resumes. */
export const ABANDON_AFTER_SECONDS = 120;

export type TurnSource = { request: TurnRequest } | { turnId: string };

/** After `given-up`, reading again resumes. `refused` (401, 403, 404, 410, a bad request) will not pass by itself. */
export type Connection =
  | { state: 'open' | 'restored' }
  | ({ state: 'retrying'; error: FleetfindError } & Retry)
  | { state: 'given-up' | 'refused'; error: FleetfindError };

export interface TurnListener {
  /** Each event once, in order, in batches; `json` holds them as sent. Reading waits for a returned promise. */
  onEvents(events: TurnEvent[], json: string[]): void | Promise<void>;
  onConnection?(connection: Connection): void;
}

export interface StreamTiming {
  retryDelaysMs: readonly number[];
  keepAliveMs: number;
}

export interface StreamRoute {
  transport: Transport;
  timing?: StreamTiming;
  prepare(method: string, path: string, body?: unknown): HttpRequest;
  cancel(turnId: string): Promise<void>;
}

const TIMING: StreamTiming = { retryDelaysMs: [250, 1_500, 4_000, 6_000, 8_000], keepAliveMs: KEEP_ALIVE_MS };
const SILENT_KEEP_ALIVES = 2.5;

/** Unique among one user's turns, which is all that it needs to be. */
const newRequestId = (): string => [Date.now(), Math.random(), Math.random()].map((n) => n.toString(36)).join('');

/** One turn's events, across any number of connections. */
export class TurnStream {
  turnId?: string;
  private readonly request?: TurnRequest;
  private readonly timing: StreamTiming;
  private readonly retries: RetryBudget;
  private cursor?: string;
  private done?: DoneEvent;
  private reading?: Promise<DoneEvent | undefined>;
  private closed = false;
  private interrupted = false;
  private listenerFailure?: { error: unknown };
  private interruptWait = (): void => {};
  private announceTurn = (): void => {};
  private readonly turnKnown = new Promise<void>((resolve) => (this.announceTurn = resolve));

  constructor(
    private readonly route: StreamRoute,
    source: TurnSource,
    private readonly listener: TurnListener,
  ) {
    this.timing = route.timing ?? TIMING;
    this.retries = new RetryBudget(this.timing.retryDelaysMs);
    if ('turnId' in source) this.turnId = source.turnId;
    else this.request = { requestId: newRequestId(), abandonAfterSeconds: ABANDON_AFTER_SECONDS, ...source.request };
  }

  /**
   * Gives `done`, or undefined after `close()`. Rejects when refused or given up;
   * a further call then goes on after the last event that was delivered.
   */
  read(): Promise<DoneEvent | undefined> {
    return (this.reading ??= this.readWithRetries().finally(() => (this.reading = undefined)));
  }

  /** Stops the model and the hosts. The stream goes on to its `done`. */
  async cancel(): Promise<void> {
    if (!this.turnId) await Promise.race([this.turnKnown, this.reading?.catch(() => undefined)]);
    if (this.turnId && !this.done) await this.route.cancel(this.turnId);
  }

  /** Stops reading for good, and leaves the turn running. */
  close(): void {
    this.closed = true;
    this.interruptWait();
  }

  private get ended(): boolean {
    return this.closed || this.done !== undefined;
  }

  private async readWithRetries(): Promise<DoneEvent | undefined> {
    this.retries.refill();
    while (!this.ended) {
      const error = await this.connectOnce();
      if (this.listenerFailure) throw this.listenerFailure.error;
      if (this.ended) break;
      // A gateway that was never reached is most likely not there, and nobody should wait to hear that.
      const passing = isPassing(error) && (this.interrupted || error.code !== 'unreachable');
      const retry = passing ? this.retries.spend(error) : undefined;
      this.interrupted = true;
      if (!retry) {
        this.listener.onConnection?.({ state: isPassing(error) ? 'given-up' : 'refused', error });
        throw error;
      }
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, retry.delayMs);
        this.interruptWait = () => resolve(clearTimeout(timer));
        this.listener.onConnection?.({ state: 'retrying', error, ...retry });
      });
    }
    return this.done;
  }

  /** Gives the reason why the connection ended, which matters only if the turn has not. */
  private async connectOnce(): Promise<FleetfindError> {
    const connection = new AbortController();
    const { keepAliveMs } = this.timing;
    const startedAt = Date.now();
    let stall: FleetfindError | undefined;
    const watch = (): ReturnType<typeof setTimeout> =>
      setTimeout(() => {
        stall = new FleetfindError(NO_REPLY, 'stalled', 'The gateway fell silent. Check the network and try again.');
        connection.abort();
      }, keepAliveMs * SILENT_KEEP_ALIVES);
    let watchdog = watch();
    this.interruptWait = () => connection.abort();
    try {
      await this.route.transport.listen(this.nextRequest(connection.signal), {
        opened: (reply) => this.accept(reply),
        received: async (batch) => {
          // A slow reader is no stall. And a connection that lives on keep-alives alone has made progress too.
          clearTimeout(watchdog);
          if (connection.signal.aborted) return;
          if (Date.now() - startedAt >= keepAliveMs) this.retries.refill();
          await this.deliver(batch);
          if (this.ended) connection.abort();
          else if (!connection.signal.aborted) watchdog = watch();
        },
      });
      return stall ?? asNetworkError(new Error('the stream ended early'));
    } catch (error) {
      return stall ?? asNetworkError(error);
    } finally {
      clearTimeout(watchdog);
      connection.abort();
    }
  }

  private nextRequest(signal: AbortSignal): HttpRequest {
    const request = this.turnId
      ? this.route.prepare('GET', `/api/chat/stream?turnId=${encodeURIComponent(this.turnId)}`)
      : this.route.prepare('POST', '/api/ai-search', this.request);
    const cursor: Record<string, string> = this.cursor ? { 'last-event-id': this.cursor } : {};
    return { ...request, signal, headers: { ...request.headers, accept: 'text/event-stream', ...cursor } };
  }

  private async accept(reply: HttpReply): Promise<void> {
    if (reply.status >= 400) throw await errorOf(reply);
    if (reply.status !== 200 || !reply.contentType.startsWith('text/event-stream')) throw notAGateway(reply);
    this.listener.onConnection?.({ state: this.interrupted ? 'restored' : 'open' });
  }

  private async deliver({ json, cursor }: FrameBatch): Promise<void> {
    if (!json.length) return;
    const events = json.map((data) => JSON.parse(data) as TurnEvent);
    const [first, last] = [events[0], events.at(-1)];
    if (first?.type === 'turn') this.turnId = first.turnId;
    if (last?.type === 'done') this.done = last;
    this.cursor = cursor;
    this.retries.refill();
    this.announceTurn();
    try {
      await this.listener.onEvents(events, json);
    } catch (error) {
      this.listenerFailure = { error };
      this.close();
    }
  }
}
