import { z } from 'zod';
import { DEFAULTS, LIMITS } from './limits';
import { contentSchema, queryFields, type Query } from './query';
import { toEpochMs } from './time';

const epochMs = z.number().optional();

/** A Query as one host runs it: times are epoch milliseconds, and `limit` is this host's (absent: none). */
export const hostQuerySchema = z
  .strictObject(queryFields)
  .omit({ hosts: true, limitPerHost: true, timeoutSeconds: true })
  .extend({
    modifiedAfter: epochMs,
    modifiedBefore: epochMs,
    changedAfter: epochMs,
    content: contentSchema.extend({ since: epochMs, until: epochMs }).optional(),
  });
export type HostQuery = z.infer<typeof hostQuerySchema>;
export type HostContent = NonNullable<HostQuery['content']>;

export interface ResolvedQuery {
  hostQuery: HostQuery;
  /** Over all hosts. */
  limit: number;
  timeoutMs: number;
}

function resolveLimits(query: Query, everyHit: boolean): { fleet: number; perHost: number | undefined } {
  if (query.follow || query.totals) return { fleet: Number.MAX_SAFE_INTEGER, perHost: undefined };
  const noDefaults = everyHit || query.content?.count;
  const fleet = query.limit ?? (noDefaults ? LIMITS.hits : query.sort ? DEFAULTS.sortedHits : DEFAULTS.hits);
  const perHost = query.limitPerHost ?? (query.limit || query.sort || noDefaults ? fleet : DEFAULTS.hitsPerHost);
  return { fleet, perHost: Math.min(fleet, perHost) };
}

/** Fixes ages and defaults once, so that every host answers the same question. `everyHit` lifts default limits. */
export function resolveQuery(query: Query, now: number, everyHit = false): ResolvedQuery {
  const { hosts: _hosts, limitPerHost: _limitPerHost, timeoutSeconds, content, ...filters } = query;
  const instant = (time: string | undefined): number | undefined => (time ? toEpochMs(time, now) : undefined);
  const { fleet, perHost } = resolveLimits(query, everyHit);
  const maxLines = content?.maxLines ?? (everyHit && !query.follow ? LIMITS.linesPerFile : undefined);
  return {
    hostQuery: {
      ...filters,
      modifiedAfter: instant(query.modifiedAfter),
      modifiedBefore: instant(query.modifiedBefore),
      changedAfter: instant(query.changedAfter),
      content: content && { ...content, maxLines, since: instant(content.since), until: instant(content.until) },
      limit: perHost,
    },
    limit: fleet,
    timeoutMs: Math.ceil(1_000 * (timeoutSeconds ?? (query.follow ? DEFAULTS.followSeconds : DEFAULTS.timeoutSeconds))),
  };
}
