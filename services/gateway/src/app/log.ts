import { messageOf } from '@fleetfind/contracts';
import type { LogFn } from 'pino';

/** The injection token of the JSON logger. */
export abstract class Log {
  abstract readonly info: LogFn;
  abstract readonly warn: LogFn;
  abstract readonly error: LogFn;
}

/** ioredis's errors carry their command's arguments, which may be secret, so only the stack is logged. */
export function describeError(error: unknown): { message: string; stack?: string } {
  return { message: messageOf(error), stack: error instanceof Error ? error.stack : undefined };
}

/** For failures that repeat many times a second while they last. */
export function throttledWarning(log: Log, source: string): (error: unknown) => void {
  let warnedAt = -Infinity;
  return (error) => {
    if (performance.now() - warnedAt < 10_000) return;
    warnedAt = performance.now();
    log.warn({ source }, messageOf(error));
  };
}
