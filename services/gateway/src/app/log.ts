import type { LogFn } from 'pino';

/** The injection token of the JSON logger. */
export abstract class Log {
  abstract readonly info: LogFn;
  abstract readonly warn: LogFn;
  abstract readonly error: LogFn;
}
