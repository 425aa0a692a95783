import type { SearchState } from '@fleetfind/client';
import { DEFAULTS, LIMITS, type Query } from '@fleetfind/contracts';

const MORE = 10;
const DIRECTORY_ENTRIES = 1_000;

/** A glob for exactly this path. Bytes that were not UTF-8 arrive as U+FFFD, and only a wildcard can name them. */
export function literalGlob(path: string): string {
  return path.replace(/[*?[\\]/g, '\\$&').replace(/\uFFFD+/g, '*');
}

export function directoryListing(host: string, directory: string): Query {
  return { hosts: [host], paths: [literalGlob(directory)], type: 'any', maxDepth: 1, limit: DIRECTORY_ENTRIES };
}

/** The query with each limit that it met raised; undefined when none can be. */
export function withMore(search: Pick<SearchState, 'query' | 'hits' | 'hitCount' | 'hitsByHost'>): Query | undefined {
  const { query, hits, hitCount, hitsByHost } = search;
  if (query.follow || query.totals) return undefined;
  const more: Query = {};
  const limit = query.limit ?? (query.sort ? DEFAULTS.sortedHits : DEFAULTS.hits);
  if (hitCount >= limit && limit < LIMITS.hits) more.limit = Math.min(limit * MORE, LIMITS.hits);

  // Left out, it follows `limit` or the top N.
  const perHost = query.limitPerHost ?? (query.limit || query.sort ? LIMITS.hits : DEFAULTS.hitsPerHost);
  if (perHost < LIMITS.hits && [...hitsByHost.values()].some((count) => count >= perHost)) {
    more.limitPerHost = Math.min(perHost * MORE, LIMITS.hits);
  }

  const maxLines = query.content?.maxLines ?? DEFAULTS.linesPerFile;
  if (query.content && maxLines < LIMITS.linesPerFile && hits.some(({ moreMatches }) => moreMatches)) {
    more.content = { ...query.content, maxLines: Math.min(maxLines * MORE, LIMITS.linesPerFile) };
  }
  return Object.keys(more).length ? { ...query, ...more } : undefined;
}
