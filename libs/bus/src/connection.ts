import { FleetfindError, messageOf } from '@fleetfind/contracts';
import { Redis, type RedisOptions } from 'ioredis';
import { setTimeout as delay } from 'node:timers/promises';

export interface RedisAddress {
  redisUrl: string;
  redisCa?: string;
}

export type ErrorListener = (error: Error) => void;

/** Longer than any blocking read, so only a half-open link reaches it. */
const SOCKET_TIMEOUT_MS = 15_000;

/** Commands given together leave in one packet. ioredis's own pipelines copy every script's definition each time. */
class BatchingRedis extends Redis {
  override sendCommand(...command: Parameters<Redis['sendCommand']>): unknown {
    const { stream } = this;
    if (stream?.writableCorked === 0) {
      stream.cork();
      process.nextTick(() => stream.uncork());
    }
    return super.sendCommand(...command);
  }
}

/** A lazy connection whose commands wait for Redis, and are sent again if their reply is lost. */
export function createConnection({ redisUrl, redisCa }: RedisAddress, options: RedisOptions = {}): Redis {
  return new BatchingRedis(redisUrl, {
    lazyConnect: true,
    maxRetriesPerRequest: null,
    socketTimeout: SOCKET_TIMEOUT_MS,
    disableClientInfo: true,
    retryStrategy: (attempt) => Math.min(attempt * 100, 500),
    ...(redisUrl.startsWith('rediss:') && { tls: { ca: redisCa } }),
    ...options,
    replyMapping: 'legacy',
  });
}

/** ioredis rejects with "Connection is closed", and gives the cause only as an event. */
export async function connect(redis: Redis): Promise<void> {
  let cause: unknown;
  const remember = (error: unknown): void => void (cause ??= error);
  redis.on('error', remember);
  try {
    await redis.connect();
  } catch (error) {
    const { host, port } = redis.options;
    const reason = messageOf(cause ?? error).replace(/\.$/, '');
    const message = `Cannot use Redis at ${host}:${port}: ${reason}. Check that it runs, and its address, password and certificate.`;
    throw new FleetfindError(503, 'redis-unavailable', message);
  } finally {
    redis.off('error', remember);
  }
}

const OUTAGE =
  /^(OOM|LOADING|BUSY|MISCONF|READONLY|NOAUTH|WRONGPASS)\b|-?OOM command not allowed|Connection is closed|Stream isn't writeable|max retries per request|Socket timeout|Command timed out|\bE(CONNRESET|CONNREFUSED|PIPE|TIMEDOUT)\b/;

/** Whether Redis cannot serve just now, as opposed to the command being wrong. */
export function isOutage(error: unknown): boolean {
  const causes = (error as { previousErrors?: unknown[] } | undefined)?.previousErrors ?? [];
  return [error, ...causes].some((cause) => OUTAGE.test(messageOf(cause)));
}

/** Repeats an idempotent command until Redis takes it. */
export async function outlastOutage<Result>(command: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
  for (;;) {
    try {
      return await command();
    } catch (error) {
      if (!isOutage(error)) throw error;
      await delay(250, undefined, { signal, ref: false });
    }
  }
}
