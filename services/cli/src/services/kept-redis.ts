import { startRedisServer, type RedisServerOptions } from '@fleetfind/redis-server';

export interface KeptRedis {
  url: string;
  port: number;
  /** Rejects when Redis cannot be kept running. */
  kept: Promise<void>;
  stop(): Promise<void>;
}

const RESTARTS_A_MINUTE = 5;

/** A private Redis that is started again, at the same address, whenever it dies. */
export async function keepRedis(options: RedisServerOptions): Promise<KeptRedis> {
  let server = await startRedisServer(options);
  let stopping = false;

  async function restartWhenItDies(): Promise<void> {
    let deaths: number[] = [];
    for (;;) {
      const ending = await server.exited;
      if (stopping) return;
      deaths = [...deaths, performance.now()].filter((at) => performance.now() - at < 60_000);
      if (deaths.length > RESTARTS_A_MINUTE) throw new Error(`Redis keeps dying, so fleetfind stops. ${ending}`);
      options.report?.(`${ending}\nStarting Redis again.`);
      server = await startRedisServer({ ...options, port: server.port });
      if (stopping) await server.stop();
    }
  }

  const kept = restartWhenItDies();
  const settled = kept.catch(() => undefined);
  return {
    url: server.url,
    port: server.port,
    kept,
    async stop() {
      stopping = true;
      await Promise.all([server.stop(), settled]);
    },
  };
}
