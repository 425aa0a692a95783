import type { TurnState } from '@fleetfind/client';

export const EXIT = { hits: 0, none: 1, error: 2, partial: 3 } as const;

const PRECEDENCE: number[] = [EXIT.error, EXIT.partial, EXIT.none];

export function firstThatApplies(codes: readonly (number | void)[]): number {
  return PRECEDENCE.find((code) => codes.includes(code)) ?? EXIT.hits;
}

export function exitCodeOf({ done, errors, searches }: TurnState): number {
  if (!done || errors.length || done.outcome === 'failed' || done.outcome === 'declined') return EXIT.error;
  if (done.truncated || done.outcome === 'partial' || done.outcome === 'cancelled') return EXIT.partial;
  return done.total || searches.some(({ totalsRowCount }) => totalsRowCount) ? EXIT.hits : EXIT.none;
}
