import { randomUUID } from 'node:crypto';
import { script } from '@fleetfind/bus/gateway';
import { AUDIT_CATEGORIES, type AuditCategory } from '@fleetfind/contracts';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Redis } from 'ioredis';
import { GatewaySettings } from '../app/gateway-settings';
import { describeError, Log } from '../app/log';
import { repeat } from '../app/repeat';
import { readEnv, wholeNumber } from '../auth/env-settings';
import { boundedDetails } from './bounded-details';

export const DAY_MS = 86_400_000;
const TRIM_EVERY_MS = 3_600_000;
/** A command is resent within seconds of a lost reply; a turn can be taken over for as long as it runs. */
const RESEND_SECONDS = 60;
const TAKEOVER_SECONDS = 7_200;

export const trailKey = (category: AuditCategory): string => `ff:audit:${category}`;

/** By the whole action, or its part before the dot. All else is administration. */
const CATEGORY_OF: Record<string, AuditCategory> = {
  session: 'sign-in',
  refused: 'refusal',
  search: 'search',
  preview: 'file',
  download: 'file',
  'turn.end': 'usage',
  hit: 'usage',
};

/** A full Redis lets a script go on once it has written, and allows DEL: so what admins do then is recorded too. */
const appendEntry = script<unknown>(
  'ffAppendAudit',
  `if KEYS[1] == '${trailKey('administration')}' then redis.call('DEL', 'ff:audit:nothing') end
if not redis.call('SET', KEYS[2], 1, 'NX', 'EX', ARGV[1]) then return end
redis.call('XADD', KEYS[1], 'MAXLEN', ARGV[2], '*', 'actor', ARGV[4], 'action', ARGV[5], 'details', ARGV[6])
redis.call('PEXPIRE', KEYS[1], ARGV[3])`,
);

/** Writes the trail: who did what, and when. */
@Injectable()
export class AuditTrail implements OnModuleInit, OnModuleDestroy {
  readonly retentionMs: number;
  readonly maxEntries: number;
  private stopTrimming?: () => void;

  constructor(
    private readonly redis: Redis,
    private readonly log: Log,
    settings: GatewaySettings,
  ) {
    const env = readEnv(settings, {
      FLEETFIND_AUDIT_DAYS: wholeNumber(180, 3_660),
      FLEETFIND_AUDIT_ENTRIES: wholeNumber(100_000, 1e8),
    });
    this.retentionMs = env.FLEETFIND_AUDIT_DAYS * DAY_MS;
    this.maxEntries = env.FLEETFIND_AUDIT_ENTRIES;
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
    return this.append(randomUUID(), RESEND_SECONDS, actor, action, details);
  }

  /** For what a gateway that takes over a turn may report again under the same `id`. */
  recordOnce(id: string, actor: string, action: string, details: Record<string, unknown>): Promise<void> {
    return this.append(id, TAKEOVER_SECONDS, actor, action, details);
  }

  private async append(
    id: string,
    rememberSeconds: number,
    actor: string,
    action: string,
    details: Record<string, unknown>,
  ): Promise<void> {
    const category = CATEGORY_OF[action] ?? CATEGORY_OF[action.split('.')[0] ?? ''] ?? 'administration';
    const keys = [trailKey(category), `ff:audit:seen:${id}`];
    const limits = [rememberSeconds, this.maxEntries, this.retentionMs];
    await appendEntry(this.redis, keys, [...limits, actor, action, boundedDetails(details)]);
  }

  private async trim(): Promise<void> {
    const oldest = Date.now() - this.retentionMs;
    await Promise.all(AUDIT_CATEGORIES.map((category) => this.redis.xtrim(trailKey(category), 'MINID', oldest)));
  }
}
