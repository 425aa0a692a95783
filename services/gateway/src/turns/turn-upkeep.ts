import { TurnQueue, TurnStore } from '@fleetfind/bus/gateway';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Redis } from 'ioredis';
import { Capacity } from '../app/capacity';
import { Log, throttledWarning } from '../app/log';
import { repeat } from '../app/repeat';

const REWRITE_MARK = 'ff:turns:aof-rewritten';
const DAY_SECONDS = 86_400;

/** Chores that any number of gateways may do at once. */
@Injectable()
export class TurnUpkeep implements OnApplicationBootstrap, OnModuleDestroy {
  private stops: (() => void)[] = [];

  constructor(
    private readonly store: TurnStore,
    private readonly queue: TurnQueue,
    private readonly redis: Redis,
    private readonly capacity: Capacity,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    const { logMs, logBytes, loggedTurns } = this.capacity;
    const warn = throttledWarning(this.log, 'turn upkeep');
    this.stops = [
      repeat(() => this.store.expire({ maxAgeMs: logMs, maxBytes: logBytes, maxTurns: loggedTurns }), 1_000, warn),
      repeat(() => this.queueOrphans(), 4_000, warn),
      repeat(() => this.rewriteAppendOnlyFile(), 3_600_000, warn),
    ];
  }

  onModuleDestroy(): void {
    for (const stop of this.stops) stop();
  }

  /** A gateway may die between making a turn and queueing it. */
  private async queueOrphans(): Promise<void> {
    const orphans = await this.queue.withoutJob(await this.store.running());
    await Promise.all(orphans.map((turnId) => this.queue.add(turnId)));
  }

  /** Takes expired hits off Redis's disk, once a day. */
  private async rewriteAppendOnlyFile(): Promise<void> {
    if (!(await this.redis.set(REWRITE_MARK, '', 'EX', DAY_SECONDS, 'NX'))) return;
    if ((await this.redis.info('persistence')).includes('aof_enabled:1')) await this.redis.bgrewriteaof();
  }
}
