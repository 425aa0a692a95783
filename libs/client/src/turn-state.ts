import type { DeltaEvent, DoneEvent, ErrorEvent, TurnEvent, TurnStartEvent } from '@fleetfind/contracts';
import { applySearchEvent, startSearch, type SearchState } from './search-state';

/** Text and searches in the order in which they began. Neighbouring deltas of one source are one part. */
export type TurnPart =
  { kind: 'text'; source: DeltaEvent['source']; text: string } | { kind: 'search'; searchId: string };

export interface TurnState {
  turn?: TurnStartEvent;
  parts: TurnPart[];
  searches: SearchState[];
  errors: ErrorEvent[];
  done?: DoneEvent;
}

export const EMPTY_TURN: TurnState = { parts: [], searches: [], errors: [] };

function withText(parts: TurnPart[], { source, content }: DeltaEvent): TurnPart[] {
  const last = parts.at(-1);
  return last?.kind === 'text' && last.source === source
    ? parts.with(-1, { ...last, text: last.text + content })
    : [...parts, { kind: 'text', source, text: content }];
}

/**
 * The state after a batch, at a cost that depends on the batch alone. Whatever changed is a new object, but a
 * search's hits, lines and maps grow in place: apply each batch once, and only to the newest state.
 */
export function reduceTurn(previous: TurnState, events: readonly TurnEvent[]): TurnState {
  const state = { ...previous, searches: [...previous.searches] };
  for (const event of events) {
    if (event.type === 'turn') state.turn = event;
    else if (event.type === 'done') state.done = event;
    else if (event.type === 'error') state.errors = [...state.errors, event];
    else if (event.type === 'delta') state.parts = withText(state.parts, event);
    else if (event.type === 'tool_call') {
      state.searches.push(startSearch(event));
      state.parts = [...state.parts, { kind: 'search', searchId: event.searchId }];
    } else {
      const index = state.searches.findIndex(({ searchId }) => searchId === event.searchId);
      let search = state.searches[index];
      if (!search) continue;
      if (search === previous.searches[index]) search = state.searches[index] = { ...search };
      applySearchEvent(search, event);
    }
  }
  return state;
}
