import type { FleetfindError } from '@fleetfind/contracts';
import { NO_REPLY } from './api-error';

const RETRIES = { network: 5, server: 3 } as const;

export interface Retry {
  /** From 1. */
  attempt: number;
  attempts: number;
  delayMs: number;
}

export function isPassing({ status }: FleetfindError): boolean {
  return status === NO_REPLY || status >= 500;
}

/** Counts failures since the last progress. */
export class RetryBudget {
  private used = { network: 0, server: 0 };

  constructor(private readonly delaysMs: readonly number[]) {}

  refill(): void {
    this.used = { network: 0, server: 0 };
  }

  /** Undefined once the retries for this kind of failure are used up. */
  spend(error: FleetfindError): Retry | undefined {
    const kind = error.status === NO_REPLY ? 'network' : 'server';
    const delayMs = this.delaysMs[Math.min(this.used.network + this.used.server, this.delaysMs.length - 1)] ?? 0;
    const attempt = ++this.used[kind];
    if (attempt > RETRIES[kind]) return undefined;
    // The jitter spreads out the readers of a gateway that has just restarted.
    return { attempt, attempts: RETRIES[kind], delayMs: Math.round(delayMs * (0.9 + Math.random() / 5)) };
  }
}
