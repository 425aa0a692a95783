import { HEARTBEAT_MS, heartbeatSchema, type Heartbeat } from '@fleetfind/contracts';
import type { Redis } from 'ioredis';
import { z } from 'zod';
import { HostKeys } from '../host-keys';
import { LUA_NOW, script } from '../script';

const STALE_MS = 3.5 * HEARTBEAT_MS;
const MAX_WORKERS = 256;
const MAX_BEATS_BYTES = 1024 * 1024;
const compiledHeartbeat = z.compile(heartbeatSchema);

/**
 * Gives the time and, for each key, its processes' beats with how many subscribe to the channel of each. ARGV has the
 * channels' prefixes. Every search reads them, so oversized ones never leave Redis.
 */
const readBeats = script<[number, [beat: string, subscribers: number][][]]>(
  'ffReadBeats',
  `${LUA_NOW}
  local hosts = {}
  for i, key in ipairs(KEYS) do
    local workers = redis.pcall('HLEN', key)
    local fit = type(workers) == 'number' and workers > 0 and workers <= ${MAX_WORKERS}
      and redis.call('MEMORY', 'USAGE', key, 'SAMPLES', 0) <= ${MAX_BEATS_BYTES}
    local beats = fit and redis.call('HGETALL', key) or {}
    hosts[i] = {}
    for at = 2, #beats, 2 do
      hosts[i][at / 2] = {beats[at], redis.call('PUBSUB', 'NUMSUB', ARGV[i] .. beats[at - 1])[2]}
    end
  end
  return {now, hosts}`,
);

export interface WorkerPresence {
  heartbeat: Heartbeat;
  /** Epoch milliseconds by Redis's clock. */
  firstBeat: number;
  lastBeat: number;
  /** Still connected, which notices a killed process at once, and still beating, which notices a frozen one. */
  alive: boolean;
}

function parseBeat(stored: string): Omit<WorkerPresence, 'alive'>[] {
  const [, firstBeat, lastBeat, json = ''] = /^(\d{1,15}) (\d{1,15}) (.*)$/s.exec(stored) ?? [];
  try {
    return [
      {
        heartbeat: compiledHeartbeat.parse(JSON.parse(json)),
        firstBeat: Number(firstBeat),
        lastBeat: Number(lastBeat),
      },
    ];
  } catch {
    return [];
  }
}

/** Each host's agent processes, latest beat first. A host that wrote nonsense has none. */
export async function readPresence(redis: Redis, hostIds: readonly string[]): Promise<WorkerPresence[][]> {
  const keys = hostIds.map((hostId) => new HostKeys(hostId));
  const [now, hosts] = await readBeats(
    redis,
    keys.map(({ heartbeats }) => heartbeats),
    keys.map((hostKeys) => hostKeys.workerChannel('')),
  );
  return hosts.map((workers) =>
    workers
      .flatMap(([stored, subscribers]) =>
        parseBeat(stored).map((beat) => ({ ...beat, alive: subscribers > 0 && now - beat.lastBeat < STALE_MS })),
      )
      .sort((a, b) => b.lastBeat - a.lastBeat),
  );
}
