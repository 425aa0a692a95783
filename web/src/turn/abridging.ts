import { EMPTY_TURN, reduceTurn, type SearchState, type TurnState } from '@fleetfind/client';
import type { TurnEvent } from '@fleetfind/contracts';

/** The hits that a search keeps when it is abridged. */
export const ABRIDGED_HITS = 200;

export const hitsIn = ({ searches }: TurnState): number => searches.reduce((sum, { hits }) => sum + hits.length, 0);

/** A transcript keeps only the first results, but each host's end says how many it had. */
export function fromTranscript(transcript: readonly TurnEvent[]): TurnState {
  const state = reduceTurn(EMPTY_TURN, transcript);
  for (const search of state.searches) {
    for (const { host, hits } of search.hostEnds.values()) {
      const missing = hits - (search.hitsByHost.get(host) ?? 0);
      if (missing <= 0) continue;
      search.hitsByHost.set(host, hits);
      search.hitCount += missing;
    }
  }
  return state;
}

/** A transcript's total tells of missing hits, but not of missing lines or sums. */
export function mayBeAbridged(state: TurnState): boolean {
  const uncounted = ({ query }: SearchState): unknown => query.totals ?? query.follow ?? query.content?.maxLines;
  return hitsIn(state) < (state.done?.total ?? 0) || state.searches.some(uncounted);
}

/** An ended turn stays ended, with its coverage and summary. Only its hits grow, once more have been read again. */
export function whileReplaying(stored: TurnState, replayed: TurnState): TurnState {
  const searches = stored.searches.map((search) => {
    const again = replayed.searches.find(({ searchId }) => searchId === search.searchId);
    if (!again || again.hits.length <= search.hits.length) return search;
    return { ...search, hits: again.hits, lines: again.lines, lineCount: again.lineCount };
  });
  return { ...stored, searches };
}

/** Keeps the counts, and the first hits and lines. */
export function abridge(state: TurnState): TurnState {
  const searches = state.searches.map((search) => ({
    ...search,
    hits: search.hits.slice(0, ABRIDGED_HITS),
    lines: search.lines.slice(0, ABRIDGED_HITS),
    ledger: { ...search.ledger, hitsByFile: new Map() },
  }));
  return { ...state, searches };
}
