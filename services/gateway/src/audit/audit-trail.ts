import { metaKey } from '@fleetfind/bus/gateway';
import { AUDIT_CATEGORIES, type AuditCategory } from '@fleetfind/contracts';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Redis } from 'ioredis';
import { GatewaySettings } from '../app/gateway-settings';
import { describeError, Log } from '../app/log';
import { repeat } from '../app/repeat';
import { readEnv, wholeNumber } from '../auth/env-settings';
import { boundedDetails } from './bounded-details';
import { appendEntry, dropExpired, tallyKey, trailKey } from './trail-scripts';

export const DAY_MS = 86_400_000;
const TRIM_EVERY_MS = 3_600_000;

/** By an action's part before the dot. All else is administration. */
const CATEGORY_OF: Record<string, AuditCategory> = {
  session: 'sign-in',
  refused: 'refusal',
  search: 'search',
  file: 'file',
  turn: 'usage',
  hit: 'usage',
};

interface TurnMark {
  turnId: string;
  /** Which of the turn's entries this is. */
  subject: string;
}

/** Writes the trail: who did what, and when. */
@Injectable()
export class AuditTrail implements OnModuleInit, OnModuleDestroy {
  readonly retentionMs: number;
  private readonly maxEntries: number;
  private readonly maxBytes: number;
  private stopTrimming?: () => void;

  constructor(
    private readonly redis: Redis,
    private readonly log: Log,
    settings: GatewaySettings,
  ) {
    const env = readEnv(settings, {
      FLEETFIND_AUDIT_DAYS: wholeNumber(180, 3_660),
      FLEETFIND_AUDIT_ENTRIES: wholeNumber(100_000, 1e8),
      FLEETFIND_AUDIT_MB: wholeNumber(32, 1e6),
    });
    this.retentionMs = env.FLEETFIND_AUDIT_DAYS * DAY_MS;
    this.maxEntries = env.FLEETFIND_AUDIT_ENTRIES;
    this.maxBytes = env.FLEETFIND_AUDIT_MB * 1024 * 1024;
  }

  onModuleInit(): void {
    const warn = (error: unknown): void => this.log.warn({ error: describeError(error) }, 'audit trail not trimmed');
    this.stopTrimming = repeat(() => this.trim(), TRIM_EVERY_MS, warn);
  }

  onModuleDestroy(): void {
    this.stopTrimming?.();
  }

  /** Rejects if the entry could not be stored. `details` must hold no secret. */
  record(actor: string, action: string, details: Record<string, unknown> = {}): Promise<void> {
    return this.append(actor, action, details);
  }

  /** For what a gateway that takes over a turn may report again. */
  recordOnce(once: TurnMark, actor: string, action: string, details: Record<string, unknown>): Promise<void> {
    return this.append(actor, action, details, once);
  }

  private async append(
    actor: string,
    action: string,
    details: Record<string, unknown>,
    once?: TurnMark,
  ): Promise<void> {
    const category = CATEGORY_OF[action.split('.')[0] ?? ''] ?? 'administration';
    const keys = [trailKey(category), tallyKey(category), ...(once ? [metaKey(once.turnId)] : [])];
    const limits = [this.maxEntries, this.maxBytes, this.retentionMs];
    await appendEntry(this.redis, keys, [
      `audited:${once?.subject}`,
      ...limits,
      actor,
      action,
      boundedDetails(details),
    ]);
  }

  private async trim(): Promise<void> {
    const oldest = Date.now() - this.retentionMs;
    for (const category of AUDIT_CATEGORIES) {
      while (await dropExpired(this.redis, [trailKey(category), tallyKey(category)], [oldest]));
    }
  }
}
