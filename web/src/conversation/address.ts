import { withQuery } from '@fleetfind/client';
import type { Query } from '@fleetfind/contracts';
import { navigate, useSearch } from 'wouter/use-browser-location';

export interface Address {
  sessionId?: string;
  turnId?: string;
}

export function conversationUrl({ sessionId, turnId }: Address): string {
  return withQuery('/', { c: sessionId, turn: turnId });
}

export function useAddress(): Address {
  const parameters = new URLSearchParams(useSearch());
  return { sessionId: parameters.get('c') || undefined, turnId: parameters.get('turn') || undefined };
}

/** Runs `query` in a new conversation. It travels in the history's state, so that no link can start a search. */
export function runInNewConversation(query: Query): void {
  navigate('/', { state: { query } });
}

export const queryToRun = (): Query | undefined => (history.state as { query?: Query } | null)?.query;
