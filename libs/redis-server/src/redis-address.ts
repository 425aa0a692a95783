import { randomBytes, randomInt } from 'node:crypto';
import { once } from 'node:events';
import { readFile, rename, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { FleetfindError } from '@fleetfind/contracts';

export interface RedisAddress {
  port: number;
  password: string;
}

/** Below the ports that systems give to outgoing connections, so that it is still free after a restart. */
const PORTS = [20_000, 32_000] as const;

async function isFree(port: number, hosts: string[]): Promise<boolean> {
  for (const host of hosts) {
    const probe = createServer().listen(port, host);
    try {
      await once(probe, 'listening');
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return false;
      throw error;
    }
    await once(probe.close(), 'close');
  }
  return true;
}

/** The last run's configuration is the record of its address. */
export async function lastAddress(dir: string): Promise<Partial<RedisAddress> & { tls: boolean }> {
  const config = await readFile(configFileIn(dir), 'utf8').catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return '';
    throw error;
  });
  const port = /^(?:tls-)?port ([1-9]\d*)$/m.exec(config)?.[1];
  const password = /^requirepass "?(\w+)"?$/m.exec(config)?.[1];
  return { port: port ? Number(port) : undefined, password, tls: /^tls-port /m.test(config) };
}

export function configFileIn(dir: string): string {
  return join(dir, 'redis.conf');
}

export async function saveConfig(dir: string, config: string): Promise<void> {
  const file = configFileIn(dir);
  await writeFile(`${file}.new`, config, { mode: 0o600 });
  await rename(`${file}.new`, file);
}

/** Keeps the last run's password and port. A port that was taken meanwhile is changed, unless others depend on it. */
export async function chooseAddress(dir: string, hosts: string[], wanted?: number): Promise<RedisAddress> {
  const last = await lastAddress(dir);
  let port = wanted || last.port || randomInt(...PORTS);
  while (!(await isFree(port, hosts))) {
    const knownToOtherMachines = port === last.port && hosts.some((host) => host !== '127.0.0.1');
    if (wanted || knownToOtherMachines) {
      throw new FleetfindError(500, 'port-taken', `Port ${port}, meant for Redis, is in use. Free it or name another.`);
    }
    port = randomInt(...PORTS);
  }
  return { port, password: last.password ?? randomBytes(32).toString('hex') };
}
