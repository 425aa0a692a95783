import { randomBytes } from 'node:crypto';
import { chmod, mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { lockFile } from '@fleetfind/redis-server';
import { readIfPresent, refuseIfShared, writePrivately } from './private-files';

const FORMAT = 'fleetfind up 1';

export async function isUpDirectory(dir: string): Promise<boolean> {
  return (await readIfPresent(join(dir, 'format')))?.startsWith('fleetfind up ') ?? false;
}

/** Makes or checks the data directory, and holds it against a second `up`. Gives the function that lets it go. */
export async function openUpDirectory(dir: string): Promise<() => Promise<void>> {
  await refuseIfShared(dir, 'format');
  await mkdir(dir, { recursive: true, mode: 0o700 });
  const formatFile = join(dir, 'format');
  const format = (await readIfPresent(formatFile))?.trim();
  if (format !== undefined && format !== FORMAT) {
    throw new Error(`${dir} has the format "${format}", and this version reads "${FORMAT}". Upgrade fleetfind.`);
  }
  await chmod(dir, 0o700);
  const lock = await lockFile(join(dir, 'lock'), 0);
  if (!lock) throw new Error(`${dir} is in use by another fleetfind up. Stop that one, or give another --data-dir.`);
  if (format === undefined) await writePrivately(formatFile, `${FORMAT}\n`);
  return () => lock.close();
}

export async function storedAdminToken(dir: string): Promise<string> {
  const file = join(dir, 'admin-token');
  const stored = (await readIfPresent(file))?.trim();
  if (stored) return stored;
  const token = randomBytes(32).toString('base64url');
  await writePrivately(file, `${token}\n`);
  return token;
}
