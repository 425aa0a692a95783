import type { HostEvent, HostState } from '@fleetfind/contracts';
import type { Tone } from '../ui/badge';

export const STATE_TONES: Record<HostState, Tone> = {
  complete: 'good',
  truncated: 'accent',
  partial: 'warn',
  timeout: 'warn',
  cancelled: 'warn',
  refused: 'bad',
  offline: 'bad',
  failed: 'bad',
};

export const FILLS = {
  withHits: 'bg-fill-good',
  empty: 'bg-fill-good/30',
  gaps: 'bg-fill-bad',
  waiting: 'bg-line-strong',
};

/** A host that was not covered is also round, or hollow, so that the map does not rely on colour. */
export function cellOf(end: HostEvent | undefined, found: boolean): string {
  if (!end) return found ? 'bg-bar' : FILLS.waiting;
  if (end.state === 'complete') return found || end.hits ? FILLS.withHits : FILLS.empty;
  if (end.state === 'truncated') return 'bg-accent';
  if (end.state === 'offline') return 'rounded-full! border-2 border-fill-bad';
  return `rounded-full! ${STATE_TONES[end.state] === 'warn' ? 'bg-fill-warn' : FILLS.gaps}`;
}
