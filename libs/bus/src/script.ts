import type { Redis } from 'ioredis';

type Argument = string | number | Buffer;
export type Script<Result> = (redis: Redis, keys: string[], args?: Argument[]) => Promise<Result>;
type Scripted<Result> = Record<string, ((...args: (Argument | Argument[])[]) => Promise<Result>) | undefined>;

/** A Lua script that ioredis sends by hash, defined on each connection at first use. */
export function script<Result>(name: string, lua: string): Script<Result> {
  return (redis, keys, args = []) => {
    const commands = redis as unknown as Scripted<Result>;
    if (!commands[name]) redis.defineCommand(name, { lua });
    return commands[name]!(keys.length, keys, args);
  };
}

/** Lua for Redis's clock in milliseconds: the one clock that hosts and gateways share. */
export const LUA_NOW = `local time = redis.call('TIME')
  local now = time[1] * 1000 + math.floor(time[2] / 1000)`;
