import { copyFile, cp, mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { lockFile } from './file-lock';
import { configFileIn, lastAddress } from './redis-address';

const POLL_MS = 50;
const REPLY_TIMEOUT_MS = 30_000;

/** Has the running server write dump.rdb, while it goes on serving. */
async function takeSnapshot(dir: string): Promise<void> {
  const { port, password, tls } = await lastAddress(dir);
  const { Redis } = await import('ioredis');
  const redis = new Redis({
    host: '127.0.0.1',
    port,
    password,
    tls: tls ? { ca: await readFile(join(dir, 'tls.crt')) } : undefined,
    retryStrategy: () => null,
    commandTimeout: REPLY_TIMEOUT_MS,
  }).on('error', () => undefined);

  const whenIdle = async (): Promise<string> => {
    for (;;) {
      const state = await redis.info('persistence');
      if (!/^(rdb_bgsave|aof_rewrite)_in_progress:1/m.test(state)) return state;
      await delay(POLL_MS);
    }
  };
  try {
    await whenIdle();
    await redis.bgsave();
    if (!(await whenIdle()).includes('rdb_last_bgsave_status:ok')) {
      throw new Error(`Redis could not write a snapshot in ${dir}. Check the free space there.`);
    }
  } finally {
    redis.disconnect();
  }
}

/** Makes `target` a directory on which `startRedisServer` finds the data, port and password that `dir` has now. */
export async function copyRedisDirectory(dir: string, target: string): Promise<void> {
  await mkdir(target, { mode: 0o700 });
  const stopped = await lockFile(join(dir, 'lock'), 0);
  if (stopped) return cp(dir, target, { recursive: true }).finally(() => stopped.close());

  const snapshot = join(dir, 'dump.rdb');
  try {
    await takeSnapshot(dir);
    // With the AOF on, Redis ignores dump.rdb and starts empty. It does load a snapshot under the AOF's name.
    await copyFile(snapshot, join(target, 'appendonly.aof'));
    await copyFile(configFileIn(dir), configFileIn(target));
  } finally {
    await rm(snapshot, { force: true });
  }
}
