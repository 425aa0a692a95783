import { HostJobs, readPresence, type WorkerPresence } from '@fleetfind/bus/gateway';
import {
  DEFAULTS,
  filterHosts,
  FleetfindError,
  isWithin,
  type Grant,
  type HostInfo,
  type KnownHost,
} from '@fleetfind/contracts';
import { Injectable } from '@nestjs/common';
import { Redis } from 'ioredis';
import { cloneProblem, takesJobs } from './availability';
import { HostRegistry, type HostRecord } from './host-registry';

export function unknownHost(name: string): FleetfindError {
  return new FleetfindError(404, 'unknown-host', `There is no host "${name}". GET /api/hosts lists them.`);
}

/** The parts of a host's roots that a caller who is limited to `paths` may know of. */
function visibleRoots(roots: string[], paths: string[] | undefined): string[] {
  if (!paths) return roots;
  const overlaps = roots.flatMap((root) =>
    paths.flatMap((path) => (isWithin(root, path) ? [root] : isWithin(path, root) ? [path] : [])),
  );
  return [...new Set(overlaps)];
}

/** The hosts as one caller may see them. */
@Injectable()
export class Fleet {
  constructor(
    private readonly registry: HostRegistry,
    private readonly jobs: HostJobs,
    private readonly redis: Redis,
  ) {}

  async records(caller: Grant): Promise<HostRecord[]> {
    return filterHosts(await this.registry.all(), caller.hosts);
  }

  async record(caller: Grant, name: string): Promise<HostRecord> {
    const host = await this.registry.find(name);
    if (!host || !filterHosts([host], caller.hosts).length) throw unknownHost(name);
    return host;
  }

  async visibleHosts(caller: Grant): Promise<KnownHost[]> {
    return (await this.records(caller)).map(({ name, labels }) => ({ name, labels }));
  }

  presence(hosts: readonly { id: string }[]): Promise<WorkerPresence[][]> {
    return readPresence(
      this.redis,
      hosts.map(({ id }) => id),
    );
  }

  async list(caller: Grant): Promise<HostInfo[]> {
    return this.describe(caller, await this.records(caller));
  }

  async describe(caller: Grant, hosts: HostRecord[]): Promise<HostInfo[]> {
    const [presence, queued] = await Promise.all([
      this.presence(hosts),
      Promise.all(hosts.map(({ id }) => this.jobs.queued(id))),
    ]);
    return hosts.map((host, position) => {
      const workers = presence[position] ?? [];
      const ready = workers.filter(takesJobs);
      const latest = (ready[0] ?? workers[0])?.heartbeat;
      const building =
        !latest || [latest, ...ready.map(({ heartbeat }) => heartbeat)].some(({ index }) => index.state === 'building');
      return {
        name: host.name,
        labels: host.labels,
        roots: visibleRoots(latest?.roots ?? [], caller.paths),
        online: ready.length > 0,
        workers: ready.length,
        concurrency: host.concurrency ?? latest?.concurrency ?? DEFAULTS.concurrency,
        version: latest?.version ?? '',
        // The count covers files that a caller who is limited to some paths may not know of.
        index: { state: building ? 'building' : 'ready', entries: caller.paths ? 0 : (latest?.index.entries ?? 0) },
        running: workers.reduce((sum, { alive, heartbeat }) => sum + (alive ? heartbeat.running : 0), 0),
        queued: queued[position] ?? 0,
        load: latest?.load ?? 0,
        lastSeen: workers[0] && new Date(workers[0].lastBeat).toISOString(),
        problem: host.disabled ?? cloneProblem(workers),
      };
    });
  }
}
