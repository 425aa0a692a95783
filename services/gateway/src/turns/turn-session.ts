import type { DeltaEvent, ErrorBody, KnownHost, Plan, Planner, SearchReport } from '@fleetfind/contracts';
import type { TurnRecord } from './turn-record';

/** A running turn, as the assistant sees it. Whatever is said here goes to the turn's log, in order. */
export interface TurnSession {
  readonly record: TurnRecord;
  /** Aborts when the turn is cancelled or handed to another gateway. Searches stop by themselves. */
  readonly signal: AbortSignal;
  /** What a gateway that died had already logged. Its searches go on, and are among `reports()`. */
  readonly inherited: { searches: number; modelText: boolean; summary: boolean };
  /** Those that the caller may see. */
  hosts(): Promise<KnownHost[]>;
  say(content: string, source: DeltaEvent['source']): void;
  reportError(error: ErrorBody): void;
  /**
   * Runs a search under the caller's rights, to its end. Several may run at once.
   * Rejects with a FleetfindError, having logged nothing, if it cannot start, as for an unknown host.
   */
  search(plan: Plan, planner: Planner): Promise<SearchReport>;
  /** Waits for every search of the turn. */
  reports(): Promise<SearchReport[]>;
}

/** The outcome of a turn that ran no search. With searches, their hosts decide it. */
export type Verdict = 'answered' | 'declined' | 'failed';
