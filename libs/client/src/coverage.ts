import { isCovered, type HostEvent } from '@fleetfind/contracts';
import type { SearchState } from './search-state';

/** Each targeted host is in exactly one of these. */
export interface Coverage {
  /** Not ended yet. */
  waiting: string[];
  withHits: HostEvent[];
  /** Searched in full, with nothing found. */
  empty: HostEvent[];
  /** Offline, refused, failed, timed out, cancelled or partial; they may have hits too. */
  gaps: HostEvent[];
}

export function coverageOf({ hostNames, hostEnds, totals }: SearchState): Coverage {
  const coverage: Coverage = { waiting: [], withHits: [], empty: [], gaps: [] };
  for (const host of hostNames) {
    const end = hostEnds.get(host);
    if (!end) coverage.waiting.push(host);
    else if (!isCovered(end.state)) coverage.gaps.push(end);
    else if (end.hits || end.state === 'truncated' || totals.get(host)?.length) coverage.withHits.push(end);
    else coverage.empty.push(end);
  }
  return coverage;
}
