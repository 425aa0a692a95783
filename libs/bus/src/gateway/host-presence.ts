import { HEARTBEAT_MS, heartbeatSchema, type Heartbeat } from '@fleetfind/contracts';
import type { Redis } from 'ioredis';
import { z } from 'zod';
import { isOutage } from '../connection';
import { HostKeys } from '../host-keys';

const STALE_MS = 3.5 * HEARTBEAT_MS;
const MAX_WORKERS = 256;
const compiledHeartbeat = z.compile(heartbeatSchema);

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
  const replies =
    (await redis.pipeline([['time'], ...keys.map(({ heartbeats }) => ['hvals', heartbeats])]).exec()) ?? [];
  for (const [error] of replies) if (isOutage(error)) throw error;
  const now = Number((replies[0]?.[1] as string[] | undefined)?.[0]) * 1_000;
  const hosts = keys.map((hostKeys, index) =>
    ((replies[index + 1]?.[1] ?? []) as string[])
      .slice(0, MAX_WORKERS)
      .flatMap(parseBeat)
      .map((beat) => ({ beat, channel: hostKeys.workerChannel(beat.heartbeat.worker) })),
  );
  const channels = hosts.flat().map(({ channel }) => channel);
  const counts = channels.length ? await redis.pubsub('NUMSUB', ...channels) : [];
  const connected = new Set(channels.filter((_channel, index) => Number(counts[2 * index + 1]) > 0));
  return hosts.map((workers) =>
    workers
      .map(({ beat, channel }) => ({ ...beat, alive: connected.has(channel) && now - beat.lastBeat < STALE_MS }))
      .sort((a, b) => b.lastBeat - a.lastBeat),
  );
}
