import { existsSync } from 'node:fs';
import { cp, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join, resolve, sep } from 'node:path';
import { copyRedisDirectory } from '@fleetfind/redis-server';
import { defaultUpDir } from './default-dirs';
import { isUpDirectory } from './up-directory';

const PLAIN_PARTS = ['format', 'admin-token', 'tls', 'agent'];

export async function runBackup(destination: string, flags: { dataDir?: string }): Promise<void> {
  const [dir, target] = [resolve(flags.dataDir || defaultUpDir()), resolve(destination)];
  if (!(await isUpDirectory(dir))) throw new Error(`${dir} is no data directory of \`up\`. Name one with --data-dir.`);
  if (!existsSync(join(dir, 'redis'))) {
    throw new Error(`${dir} holds no Redis. Back up the one in FLEETFIND_REDIS_URL, as docs/deployment.md shows.`);
  }
  if (existsSync(target)) throw new Error(`${target} exists. Name a new directory.`);
  if (target.startsWith(dir + sep)) throw new Error(`${target} is inside the data directory. Name another place.`);

  await mkdir(dirname(target), { recursive: true });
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
  console.log(`Copied ${dir} to ${target}. It holds the admin token and past results: keep it outside every root.`);
}
