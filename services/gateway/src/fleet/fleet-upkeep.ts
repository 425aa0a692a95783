import { HostJobs, HostUsers, infoField } from '@fleetfind/bus/gateway';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Redis } from 'ioredis';
import { Capacity } from '../app/capacity';
import { Log, throttledWarning } from '../app/log';
import { repeat } from '../app/repeat';
import { HostRegistry, type HostRecord } from './host-registry';
import { Membership } from './membership';

const CHECK_MS = 2_000;
const FULL_CHECK_MS = 300_000;

/** Keeps Redis's users equal to the registry, and each host within its quota. Any number of gateways may do so. */
@Injectable()
export class FleetUpkeep implements OnModuleInit, OnModuleDestroy {
  private stop?: () => void;
  private reconciled?: readonly HostRecord[];
  private lowestMemory = 0;
  private measuredAt = -Infinity;

  constructor(
    private readonly redis: Redis,
    private readonly registry: HostRegistry,
    private readonly membership: Membership,
    private readonly users: HostUsers,
    private readonly jobs: HostJobs,
    private readonly capacity: Capacity,
    private readonly log: Log,
  ) {}

  async onModuleInit(): Promise<void> {
    const warn = throttledWarning(this.log, 'fleet upkeep');
    await this.jobs.open();
    await this.reconcileUsers({ renew: true });
    // Redis forgets its users when it restarts.
    this.redis.on('ready', () => {
      this.reconciled = undefined;
      this.reconcileUsers().catch(warn);
    });
    this.stop = repeat(() => this.check(), CHECK_MS, warn);
  }

  onModuleDestroy(): void {
    this.stop?.();
  }

  private async check(): Promise<void> {
    // A change that raced with the last pass shows as a new revision, and is put right now.
    if (this.reconciled !== (await this.registry.all())) await this.reconcileUsers();
    const memory = Number(infoField(await this.redis.info('memory'), 'used_memory'));
    this.lowestMemory = Math.min(this.lowestMemory, memory);
    // Measuring reads every key, so it waits until Redis has grown enough for a flood to be likely.
    const grown = memory - this.lowestMemory > this.capacity.hostBytes / 8;
    if (!grown && performance.now() - this.measuredAt < FULL_CHECK_MS) return;
    await this.enforceQuota();
    [this.lowestMemory, this.measuredAt] = [memory, performance.now()];
  }

  /** `renew` also rewrites the users that exist, since this version may allow them other commands. */
  private async reconcileUsers({ renew = false } = {}): Promise<void> {
    const existing = new Set(await this.users.hostIds());
    const hosts = await this.registry.all();
    const enabled = new Map(hosts.filter((host) => !host.disabled).map((host) => [host.id, host]));
    await Promise.all([
      ...[...enabled.values()]
        .filter(({ id }) => renew || !existing.has(id))
        .map((host) => this.users.grant(host.id, host.passwordSha256)),
      ...[...existing].filter((id) => !enabled.has(id)).map((id) => this.users.revoke(id)),
    ]);
    this.reconciled = hosts;
  }

  private async enforceQuota(): Promise<void> {
    const usage = await this.users.memoryByHost();
    const hosts = new Map((await this.registry.all()).map((host) => [host.id, host]));
    for (const [id, bytes] of usage) {
      const host = hosts.get(id);
      if (!host || host.disabled) await this.users.revoke(id);
      else if (bytes > this.capacity.hostBytes) {
        const megabytes = Math.round(bytes / 2 ** 20);
        this.log.warn({ host: host.name, bytes }, 'host disabled');
        await this.membership.disable(
          host,
          `Disabled: it held ${megabytes} MB in Redis, over its quota. Inspect the machine, then revoke the host and join it again.`,
        );
      }
    }
  }
}
