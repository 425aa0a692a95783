import { metaKey } from '@fleetfind/bus/gateway';
import { AUDIT_CATEGORIES, DAY_MS, HOUR_MS, type AuditCategory } from '@fleetfind/contracts';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Redis } from 'ioredis';
import { GatewaySettings } from '../app/gateway-settings';
import { Log, throttledWarning } from '../app/log';
import { repeat } from '../app/repeat';
import { readEnv, wholeNumber } from '../app/env-settings';
import { boundedDetails } from './bounded-details';
import { CategoryStore } from './category-store';

/** By an action's part before the dot. All else is administration. */
const CATEGORY_OF: Record<string, AuditCategory> = {
  session: 'sign-in',
  refused: 'refusal',
  search: 'search',
  file: 'file',
  turn: 'usage',
  hit: 'usage',
};

/** For what a gateway that takes over a turn may report again. */
interface TurnMark {
  turnId: string;
  /** Which of the turn's entries this is. */
  subject: string;
}

/** Keeps the trail: who did what, and when. */
@Injectable()
export class AuditTrail implements OnModuleInit, OnModuleDestroy {
  readonly retentionMs: number;
  private readonly stores: Record<AuditCategory, CategoryStore>;
  private readonly tidying = new Set<CategoryStore>();
  private readonly warn: (error: unknown) => void;
  private stopTidying?: () => void;

  constructor(redis: Redis, log: Log, settings: GatewaySettings) {
    const env = readEnv(settings, {
      FLEETFIND_AUDIT_DAYS: wholeNumber(180, 3_660),
      FLEETFIND_AUDIT_ENTRIES: wholeNumber(100_000, 1e8),
      FLEETFIND_AUDIT_MB: wholeNumber(32, 1e6),
    });
    const lifeMs = env.FLEETFIND_AUDIT_DAYS * DAY_MS;
    const retention = { lifeMs, entries: env.FLEETFIND_AUDIT_ENTRIES, bytes: env.FLEETFIND_AUDIT_MB * 2 ** 20 };
    const stores = AUDIT_CATEGORIES.map((category) => [category, new CategoryStore(redis, category, retention)]);
    this.stores = Object.fromEntries(stores) as typeof this.stores;
    this.retentionMs = lifeMs;
    this.warn = throttledWarning(log, 'audit upkeep');
  }

  onModuleInit(): void {
    const tidyAll = async (): Promise<void> => {
      for (const store of Object.values(this.stores)) await this.tidy(store);
    };
    this.stopTidying = repeat(tidyAll, HOUR_MS, this.warn);
  }

  onModuleDestroy(): void {
    this.stopTidying?.();
  }

  /** Rejects if the entry could not be stored. `details` must hold no secret. */
  async record(actor: string, action: string, details: Record<string, unknown> = {}, once?: TurnMark): Promise<void> {
    const store = this.stores[CATEGORY_OF[action.split('.')[0] ?? ''] ?? 'administration'];
    const mark = once && { key: metaKey(once.turnId), field: `audited:${once.subject}` };
    if (await store.append({ actor, action, details: boundedDetails(details) }, mark)) void this.tidy(store);
  }

  /** A category to read from. Writing trims only once a block, so what is over since then goes now. */
  async open(category: AuditCategory): Promise<CategoryStore> {
    const store = this.stores[category];
    await store.trim().catch(this.warn);
    return store;
  }

  private async tidy(store: CategoryStore): Promise<void> {
    if (this.tidying.has(store)) return;
    this.tidying.add(store);
    await store
      .fold()
      .then(() => store.trim())
      .catch(this.warn);
    this.tidying.delete(store);
  }
}
