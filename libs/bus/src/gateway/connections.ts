import type { Redis } from 'ioredis';
import { connect, createConnection, outlastOutage, type ErrorListener, type RedisAddress } from '../connection';
import { PubSub } from '../pub-sub';

/** A gateway's connections to Redis, however many streams and turns it serves. BullMQ and each download add one. */
export class Connections {
  /** For requests: rejects at once while Redis is away. */
  readonly prompt: Redis;
  /** For turns and streams: waits for Redis, so its commands must be idempotent. */
  readonly patient: Redis;
  readonly pubSub: PubSub;
  private readonly closing = new AbortController();

  constructor(address: RedisAddress, onError: ErrorListener) {
    const failFast = { enableOfflineQueue: false, maxRetriesPerRequest: 0, socketTimeout: 5_000 };
    this.prompt = createConnection(address, failFast).on('error', onError);
    // Each host's Queue listens to this connection.
    this.patient = createConnection(address).setMaxListeners(0).on('error', onError);
    this.pubSub = new PubSub(createConnection(address, { autoResubscribe: false }).on('error', onError));
  }

  async open(): Promise<void> {
    await connect(this.prompt);
    await connect(this.patient);
  }

  /** Runs idempotent commands on the patient connection, through any outage. */
  insist<Result>(commands: (redis: Redis) => Promise<Result>): Promise<Result> {
    return outlastOutage(() => commands(this.patient), this.closing.signal);
  }

  close(): void {
    this.closing.abort();
    this.pubSub.close();
    this.prompt.disconnect();
    this.patient.disconnect();
  }
}
