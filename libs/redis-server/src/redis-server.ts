import { chmod, mkdir, writeFile } from 'node:fs/promises';
import { totalmem } from 'node:os';
import { join, resolve } from 'node:path';
import { FleetfindError } from '@fleetfind/contracts';
import { lockFile } from './file-lock';
import { chooseAddress, saveConfig, type RedisAddress } from './redis-address';
import { runRedis, type RedisProcess } from './redis-process';
import { obtainRedisProgram } from './redis-program';

export interface RedisServerOptions {
  /** Holds the data, and the port and password for the next start. Made 0700. */
  dir: string;
  /** Default: the last one used in `dir`, or else a free one. */
  port?: number;
  /** Serve only TLS, with this PEM certificate and key, on loopback and on the IP address `listen`. */
  tls?: { cert: string; key: string; listen?: string };
  /** Default: a quarter of this machine's memory, and at least 1 GB. */
  maxMemoryBytes?: number;
  /** Further lines of redis.conf, which win over ours. */
  config?: string[];
  /** Told when Redis has to be downloaded. */
  report?: (line: string) => void;
}

export interface RedisServer extends RedisProcess {
  /** On loopback, with the password. */
  url: string;
  port: number;
}

const LOOPBACK = '127.0.0.1';
/** Above the gateway's own caps on what it stores. */
const LEAST_MAX_MEMORY = 2 ** 30;
/** A Redis whose parent was just killed needs a moment to finish writing. */
const LOCK_WAIT_MS = 2_000;

function boundHosts(listen = LOOPBACK): string[] {
  if (listen === '::') return ['0.0.0.0', '::'];
  return listen === '0.0.0.0' || listen === LOOPBACK ? [listen] : [LOOPBACK, listen];
}

function defaultMaxMemory(): number {
  return Math.max(LEAST_MAX_MEMORY, Math.floor(Math.min(totalmem(), process.constrainedMemory() || Infinity) / 4));
}

function configOf(options: RedisServerOptions, { port, password }: RedisAddress): string {
  const ports = options.tls
    ? ['port 0', `tls-port ${port}`, 'tls-cert-file tls.crt', 'tls-key-file tls.key', 'tls-auth-clients no']
    : [`port ${port}`];
  return [
    '# fleetfind writes this file at every start.',
    `bind ${boundHosts(options.tls?.listen).join(' ')}`,
    ...ports,
    `requirepass ${password}`,
    'appendonly yes',
    'appendfsync everysec',
    'save ""',
    `maxmemory ${options.maxMemoryBytes ?? defaultMaxMemory()}`,
    'maxmemory-policy noeviction',
    // Each host holds several connections. Redis lowers this to what the system allows.
    'maxclients 50000',
    ...(options.config ?? []),
    '',
  ].join('\n');
}

/** Runs a private Redis or Valkey, which ends with this process however that ends. */
export async function startRedisServer(options: RedisServerOptions): Promise<RedisServer> {
  const dir = resolve(options.dir);
  const program = await obtainRedisProgram(options.report);
  await mkdir(dir, { recursive: true, mode: 0o700 });
  await chmod(dir, 0o700);
  const lock = await lockFile(join(dir, 'lock'), LOCK_WAIT_MS);
  if (!lock) {
    const message = `${dir} is in use by another fleetfind. Stop that one, or choose another data directory.`;
    throw new FleetfindError(409, 'directory-in-use', message);
  }
  try {
    const address = await chooseAddress(dir, boundHosts(options.tls?.listen), options.port);
    if (options.tls) {
      await writeFile(join(dir, 'tls.crt'), options.tls.cert, { mode: 0o600 });
      await writeFile(join(dir, 'tls.key'), options.tls.key, { mode: 0o600 });
    }
    await saveConfig(dir, configOf(options, address));
    const url = `${options.tls ? 'rediss' : 'redis'}://:${address.password}@${LOOPBACK}:${address.port}`;
    return { ...(await runRedis(program, dir, lock.fd)), url, port: address.port };
  } finally {
    await lock.close();
  }
}
