import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { lockFile } from '@fleetfind/redis-server';
import { claimDataDirectory, readIfPresent, writePrivately } from './private-files';

const FORMAT = 'fleetfind up 1';

export async function isUpDirectory(dir: string): Promise<boolean> {
  return (await readIfPresent(join(dir, 'format')))?.startsWith('fleetfind up ') ?? false;
}

/** Makes or checks the data directory, and holds it against a second `up`. Gives the function that lets it go. */
export async function openUpDirectory(dir: string): Promise<() => Promise<void>> {
  const formatFile = join(dir, 'format');
  const format = existsSync(formatFile) ? (await readFile(formatFile, 'utf8')).trim() : undefined;
  if (format !== undefined && format !== FORMAT) {
    throw new Error(`${dir} has the format "${format}", and this version reads "${FORMAT}". Upgrade fleetfind.`);
  }
  await claimDataDirectory(dir, 'format');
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
