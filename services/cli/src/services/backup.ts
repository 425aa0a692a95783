import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import { copyRedisDirectory } from '@fleetfind/redis-server';
import { BACKUP_PREFIX, defaultUpDir } from './default-dirs';
import { isUpDirectory } from './up-directory';

const PLAIN_PARTS = ['format', 'admin-token', 'tls', 'agent'];

export async function runBackup(folder: string, flags: { dataDir?: string }): Promise<void> {
  const dir = resolve(flags.dataDir || defaultUpDir());
  const target = resolve(folder, BACKUP_PREFIX + new Date().toISOString().replaceAll(/[-:]/g, ''));
  if (!(await isUpDirectory(dir))) throw new Error(`${dir} is no data directory of \`up\`. Name one with --data-dir.`);
  if (!existsSync(join(dir, 'redis'))) {
    throw new Error(`${dir} holds no Redis. Back up the one in FLEETFIND_REDIS_URL, as docs/deployment.md shows.`);
  }
  if (target.startsWith(dir + sep)) throw new Error(`${target} is inside the data directory. Name another place.`);

  await mkdir(folder, { recursive: true });
  // Only a whole copy ever bears the name.
  const draft = await mkdtemp(`${target}.unfinished-`);
  try {
    await copyRedisDirectory(join(dir, 'redis'), join(draft, 'redis'));
    for (const part of PLAIN_PARTS.filter((name) => existsSync(join(dir, name)))) {
      await cp(join(dir, part), join(draft, part), { recursive: true });
    }
    await rename(draft, target);
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  console.log(target);
}
