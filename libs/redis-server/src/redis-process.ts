import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { FleetfindError } from '@fleetfind/contracts';
import { configFileIn } from './redis-address';

export interface RedisProcess {
  pid: number;
  /** Settles when Redis has ended for any reason, with how it ended and its last words. */
  exited: Promise<string>;
  /** Lets Redis write everything to disk, and waits for its end. */
  stop(): Promise<void>;
}

/**
 * Becomes Redis, beside a watcher that stops their process group once standard input closes. The kernel closes it
 * however the parent dies. Descriptor 3 is the directory's lock, which only Redis keeps.
 */
const RUN_UNTIL_INPUT_CLOSES = `
umask 077
exec 4<&0 </dev/null
(trap '' TERM; read -r _ <&4; kill -s TERM 0; kill -s CONT 0) >/dev/null 2>&1 3>&- &
exec "$@" 2>&1 4<&-`;
const LOG_LINES_KEPT = 6;
const STOP_GRACE_MS = 20_000;

export async function runRedis(program: string, dir: string, lockFd: number): Promise<RedisProcess> {
  // Its own process group: Ctrl-C reaches the parent alone, which stops Redis after its clients.
  const child = spawn('/bin/sh', ['-c', RUN_UNTIL_INPUT_CLOSES, 'sh', program, configFileIn(dir)], {
    cwd: dir,
    detached: true,
    env: { PATH: process.env['PATH'], LD_LIBRARY_PATH: process.env['LD_LIBRARY_PATH'] },
    stdio: ['pipe', 'pipe', 'ignore', lockFd],
  });
  await once(child, 'spawn');

  let lastLines: string[] = [];
  const ready = new Promise<void>((resolve) => {
    createInterface(child.stdout as Readable).on('line', (line) => {
      lastLines = [...lastLines, line].slice(-LOG_LINES_KEPT);
      if (/ready to accept connections/i.test(line)) resolve();
    });
  });
  const exited = once(child, 'close').then(
    ([code, signal]) => `Redis ended with ${signal ?? `status ${code}`}. Its last words:\n${lastLines.join('\n')}`,
  );
  const failure = await Promise.race([ready, exited]);
  if (failure) throw new FleetfindError(500, 'redis-failed', `Could not start ${program} in ${dir}. ${failure}`);

  return {
    pid: child.pid as number,
    exited,
    async stop() {
      child.stdin?.destroy();
      const force = setTimeout(() => child.kill('SIGKILL'), STOP_GRACE_MS);
      await exited;
      clearTimeout(force);
    },
  };
}
