import type { ErrorBody, Language, PlanContext, Query, SearchReport } from '@fleetfind/contracts';
import type { ListedHost } from './tool-results';

export const MAX_SEARCHES = 6;
/** Replies in one turn that may call tools. One more may sum them up. */
export const MAX_ROUNDS = 4;

export interface EarlierTurn {
  message?: string;
  /** Its last search. */
  query?: Query;
  /** The start of what the model said. */
  answer?: string;
}

/** A request for the model, and all that the model can reach: each of these acts under the caller's rights. */
export interface ModelTask {
  model: string;
  message: string;
  language: Language;
  context: PlanContext;
  /** Oldest first. */
  earlier: readonly EarlierTurn[];
  mayReadContents: boolean;
  /** The paths that the caller is confined to. */
  paths?: readonly string[];
  signal: AbortSignal;
  /** Rejects with a FleetfindError if the query cannot run. */
  search(query: Query): Promise<SearchReport>;
  listHosts(): Promise<ListedHost[]>;
  say(text: string): void;
  /** For what was left undone although the turn goes on. */
  reportError(error: ErrorBody): void;
}
