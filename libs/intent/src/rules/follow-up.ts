import { DEFAULTS, LIMITS, type Query } from '@fleetfind/contracts';
import type { Draft } from './assemble';

const MORE_FACTOR = 4;

/** Whether a request leans on the last search. One that says by itself what to look for, and where, is fresh. */
export function isFollowUp({ query, content, cues, nouns, openTimes, action }: Draft): boolean {
  if (cues.has('refine') || cues.has('more')) return true;
  const namesTarget = Boolean(query.names ?? content.pattern ?? query.totals);
  const conditions = Object.keys(query).length + openTimes.length + (content.pattern ? 1 : 0);
  if (query.paths ? conditions > 1 || nouns.size > 0 || action : namesTarget && conditions > 2) return false;
  if (cues.has('only') || cues.has('also')) return true;
  const isFragment =
    conditions === 1 && !(['find', 'search', 'grep', 'events', 'complaint'] as const).some((cue) => cues.has(cue));
  if (namesTarget || nouns.size > 0)
    return isFragment && Boolean(query.exclude ?? (nouns.size === 0 && content.pattern));
  return !(query.paths && (cues.has('find') || cues.has('search') || query.follow));
}

function moreOf({ sort, limit, limitPerHost, follow, totals }: Query): Query {
  const raised = (count: number): number => Math.min(count * MORE_FACTOR, LIMITS.hits);
  if (follow || totals) return {};
  if (!sort && !limit) return { limitPerHost: raised(limitPerHost ?? DEFAULTS.hitsPerHost) };
  return { limit: raised(limit ?? DEFAULTS.sortedHits), ...(limitPerHost && { limitPerHost: raised(limitPerHost) }) };
}

const union = (left: string[] = [], right: string[] = []): string[] => [...new Set([...left, ...right])];

/** The last search with what the follow-up says in place of what it said about the same things. */
export function refine(previous: Query, { query, content, cues }: Draft): Query {
  const next: Query = { ...previous };
  const drop = (...fields: (keyof Query)[]): void => fields.forEach((field) => delete next[field]);
  if (query.modifiedAfter ?? query.modifiedBefore) drop('modifiedAfter', 'modifiedBefore');
  if ((query.minSize ?? 0) >= (previous.maxSize ?? Infinity)) drop('maxSize');
  if ((query.maxSize ?? Infinity) <= (previous.minSize ?? -1)) drop('minSize');
  if (query.totals ?? query.follow) drop('sort', 'limit', 'limitPerHost', 'hash');
  if (query.sort ?? query.limit ?? query.hash ?? content.pattern) drop('totals');
  if (cues.has('every-host')) drop('hosts');
  if (cues.has('any-time')) drop('modifiedAfter', 'modifiedBefore', 'changedAfter');
  Object.assign(next, cues.has('more') ? moreOf(previous) : {}, query);

  if (query.exclude) next.exclude = union(previous.exclude, query.exclude);
  if (query.not) next.not = { ...previous.not, ...query.not };
  if (query.hosts?.every((selector) => selector.startsWith('!'))) next.hosts = union(previous.hosts, query.hosts);
  else if (cues.has('also')) {
    for (const field of ['hosts', 'paths', 'names'] as const) {
      if (query[field] && previous[field]) next[field] = union(previous[field], query[field]);
      else if (query[field] && field !== 'paths') drop(field);
    }
  }
  if (previous.content ?? content.pattern) {
    const kept = { ...previous.content };
    if (content.pattern) for (const field of ['regex', 'absent', 'without'] as const) delete kept[field];
    if (content.since || content.until || query.follow || cues.has('any-time'))
      for (const field of ['since', 'until'] as const) delete kept[field];
    next.content = { pattern: '', ...kept, ...content };
  }
  return next;
}
