import { z } from 'zod';
import { hostNameSchema } from './api-fleet';
import { LIMITS } from './limits';
import { exportFormatSchema } from './query';
import { timeSchema, timeZoneSchema } from './time';

/** Each category is kept and trimmed apart, so a flood of one kind cannot push out another. */
export const AUDIT_CATEGORIES = ['administration', 'sign-in', 'refusal', 'search', 'file', 'usage'] as const;
export type AuditCategory = (typeof AUDIT_CATEGORIES)[number];

export interface AuditEntry {
  id: string;
  time: string;
  category: AuditCategory;
  actor: string;
  /** Such as `search`, `file.download` or `token.create`. */
  action: string;
  details: Record<string, unknown>;
}

const auditFilterSchema = z.strictObject({
  category: z.enum(AUDIT_CATEGORIES).optional(),
  actor: z.string().trim().max(200).optional(),
  action: z.string().trim().max(100).optional().describe('A whole action, or its part before the dot'),
  text: z.string().trim().max(LIMITS.patternLength).optional().describe('Text that the entry must hold'),
  since: timeSchema.optional(),
  until: timeSchema.optional(),
});
export type AuditFilter = z.infer<typeof auditFilterSchema>;

/** The query string of GET /api/audit. */
export const auditRequestSchema = auditFilterSchema.extend({
  limit: z.coerce.number().int().min(1).max(1_000).default(100),
  cursor: z
    .string()
    .regex(/^\d{1,15}-\d{1,15}-\d$/, 'must be the `next` of an earlier page')
    .optional(),
});
export type AuditRequest = z.infer<typeof auditRequestSchema>;

/** Newest first. `next` is the `cursor` of the following page, if there is one. */
export interface AuditPage {
  entries: AuditEntry[];
  next?: string;
}

/** The query string of GET /api/audit/export. */
export const auditExportSchema = auditFilterSchema.extend({ format: exportFormatSchema.default('csv') });
export type AuditExport = z.infer<typeof auditExportSchema>;

/** POST /api/usage/interactions. */
export const interactionSchema = z
  .strictObject({
    turnId: z.string().min(1).max(200),
    host: hostNameSchema,
    file: z.string().min(1).max(LIMITS.pathLength),
    action: z.enum(['opened', 'copied']),
  })
  .meta({ id: 'Interaction' });
export type Interaction = z.infer<typeof interactionSchema>;

/** The query string of GET /api/usage. */
export const usageRequestSchema = z.strictObject({
  days: z.coerce.number().int().min(1).max(366).default(30),
  timeZone: timeZoneSchema.default('UTC'),
});
export type UsageRequest = z.infer<typeof usageRequestSchema>;

export interface Percentiles {
  median: number;
  p95: number;
}

export interface UsageFigures {
  /** Turns that searched. */
  searches: number;
  /** Those of them that found nothing. */
  empty: number;
  hits: number;
  opened: number;
  copied: number;
  durationMs?: Percentiles;
  firstHitMs?: Percentiles;
}

export interface Usage {
  total: UsageFigures;
  /** Oldest first, with no day left out. `date` is YYYY-MM-DD in the zone that was asked for. */
  days: (UsageFigures & { date: string })[];
  /** Every turn, by its outcome. */
  outcomes: Record<string, number>;
  /** The busiest users. */
  users: { name: string; searches: number }[];
  /** The hits that were opened or copied most. */
  files: { host: string; file: string; opened: number; copied: number }[];
  /** Retention has dropped what came before this instant, which lies within the period. */
  keptSince?: string;
}
