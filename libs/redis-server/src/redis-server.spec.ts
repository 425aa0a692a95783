import { once } from 'node:events';
import { mkdtemp, readdir, readFile, rm, stat } from 'node:fs/promises';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { startRedisServer, type RedisServer, type RedisServerOptions } from './redis-server';

let dir: string;
let servers: RedisServer[];

async function start(options: Partial<RedisServerOptions> = {}) {
  const server = await startRedisServer({ dir, ...options });
  servers.push(server);
  return server;
}

async function ask(url: string, command: string, ...args: string[]) {
  const redis = new Redis(url, { retryStrategy: () => null }).on('error', () => undefined);
  return redis.call(command, ...args).finally(() => redis.disconnect());
}

beforeEach(async () => {
  dir = await mkdtemp(join(tmpdir(), "fleetfind redis '数据"));
  servers = [];
});

afterEach(async () => {
  await Promise.all(servers.map((server) => server.stop()));
  await rm(dir, { recursive: true });
});

it('is private, durable and never evicts', async () => {
  const { url, port, pid } = await start();
  const setting = async (name: string) => Object.values((await ask(url, 'config', 'get', name)) as object).at(-1);

  await expect(ask(`redis://127.0.0.1:${port}`, 'ping')).rejects.toThrow();
  expect(await setting('bind')).toBe('127.0.0.1');
  expect(await setting('appendonly')).toBe('yes');
  expect(await setting('maxmemory-policy')).toBe('noeviction');
  expect(Number(await setting('maxmemory'))).toBeGreaterThan(0);
  expect(await readFile(`/proc/${pid}/cmdline`, 'utf8')).not.toContain(new URL(url).password);
  for (const name of ['.', ...(await readdir(dir, { recursive: true }))]) {
    expect([name, (await stat(join(dir, name))).mode & 0o077]).toEqual([name, 0]);
  }
});

it('comes back with the same address and data after kill -9', async () => {
  const first = await start();
  await ask(first.url, 'set', 'kept', 'yes');
  process.kill(first.pid, 'SIGKILL');
  expect(await first.exited).toContain('SIGKILL');

  expect((await start()).url).toBe(first.url);
  expect(await ask(first.url, 'get', 'kept')).toBe('yes');
});

it('lets only one of two simultaneous starts use a directory', async () => {
  const results = await Promise.allSettled([start(), start()]);
  const refusals = results.flatMap((result) => (result.status === 'rejected' ? [result.reason.message] : []));
  expect(refusals).toEqual([expect.stringContaining('is in use by another fleetfind')]);
});

it('moves off a port that was taken meanwhile, unless that port was asked for', async () => {
  const first = await start();
  await first.stop();
  const squatter = createServer().listen(first.port, '127.0.0.1');
  await once(squatter, 'listening');
  try {
    await expect(start({ port: first.port })).rejects.toThrow(`Port ${first.port}, meant for Redis, is in use`);
    expect(await ask((await start()).url, 'ping')).toBe('PONG');
  } finally {
    squatter.close();
  }
});

it('stops a frozen server', async () => {
  const server = await start();
  process.kill(server.pid, 'SIGSTOP');
  await server.stop();
  expect(await server.exited).toContain('status 0');
});

it("gives Redis's own words when it cannot start", async () => {
  await expect(start({ config: ['no-such-setting 1'] })).rejects.toThrow('no-such-setting');
});
