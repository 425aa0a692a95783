import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:fs';
import { open, type FileHandle } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';

const DARWIN_O_EXLOCK = 0x20;
const RETRY_MS = 50;

async function tryLock(path: string): Promise<FileHandle | undefined> {
  const flags = constants.O_RDWR | constants.O_CREAT;
  if (process.platform === 'darwin') {
    return open(path, flags | DARWIN_O_EXLOCK | constants.O_NONBLOCK, 0o600).catch((error: NodeJS.ErrnoException) => {
      if (error.code === 'EAGAIN') return undefined;
      throw error;
    });
  }
  const file = await open(path, flags, 0o600);
  // The lock belongs to the open file, so it outlasts flock(1).
  const [code] = await once(spawn('flock', ['-n', '0'], { stdio: [file.fd, 'ignore', 'ignore'] }), 'exit');
  if (code === 0) return file;
  await file.close();
  return undefined;
}

/**
 * Takes a kernel lock, which ends when the last process that holds the handle closes it or dies, and so is never
 * stale. Gives undefined if another still holds it after `waitMs`.
 */
export async function lockFile(path: string, waitMs: number): Promise<FileHandle | undefined> {
  const deadline = Date.now() + waitMs;
  for (;;) {
    const file = await tryLock(path);
    if (file || Date.now() >= deadline) return file;
    await delay(RETRY_MS);
  }
}
