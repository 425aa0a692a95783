export const HOST_STATES = [
  'complete',
  'truncated',
  'partial',
  'timeout',
  'refused',
  'offline',
  'cancelled',
  'failed',
] as const;
export type HostState = (typeof HOST_STATES)[number];

export const SKIP_REASONS = [
  'unreadable',
  'secret',
  'outside-roots',
  'mount',
  'corrupt',
  'too-large',
  'no-timestamps',
  'missing',
  'link',
] as const;
export type SkipReason = (typeof SKIP_REASONS)[number];

export const SKIP_SAMPLES = 5;

export interface Skip {
  reason: SkipReason;
  count: number;
  samples: string[];
}

/** Whether a skip leaves part of the question unanswered, and so makes its host `partial`. */
export function leavesGap(reason: SkipReason): boolean {
  return reason !== 'missing' && reason !== 'link';
}

export function isCovered(state: HostState): boolean {
  return state === 'complete' || state === 'truncated';
}
