import type { ErrorBody } from './errors';
import type { HostEvent, Language, Planner, ResultEvent, TotalsEvent } from './events';
import type { TotalsRow } from './hit';
import type { Action, Query } from './query';

export interface KnownHost {
  name: string;
  labels: Record<string, string>;
}

export interface PlanContext {
  now: number;
  timeZone: string;
  /** Only the hosts that the caller may see. */
  hosts: readonly KnownHost[];
  /** The conversation's last query, which a follow-up refines. */
  previous?: Query;
  savedSearches?: readonly { name: string; query: Query }[];
}

export interface Plan {
  query: Query;
  action?: Action;
}

export interface Declined {
  query: null;
  /** `change` (an order to change or delete something) is final; a model may take the others. */
  cause: 'change' | 'not-understood' | 'inexpressible';
  /** In the request's language: names the part at fault, and shows what can be asked. */
  reason: string;
}

/** What one search came to, in bounded size: the source of summaries and of what a model is told. */
export interface SearchReport {
  searchId: string;
  query: Query;
  planner: Planner;
  action?: Action;
  /** The request lifted the default limits. */
  everyHit?: boolean;
  hits: number;
  /** Matching lines: all of them with `content.count`, else those that were sent. */
  lines: number;
  truncated: boolean;
  hosts: HostEvent[];
  /** The directories with the most hits, largest first. Empty when there were too many to count. */
  directories: { path: string; hits: number }[];
  /** The first hits. */
  sample: ResultEvent[];
  /** Each host's largest rows. */
  totals: TotalsEvent[];
  /** With totals by directory: the row of any host that has the most files, other than the start paths. */
  fullestDirectory?: TotalsRow & { host: string };
  /** With `hash`: the hosts that hold each version of the first files, largest group first. */
  versions: { file: string; groups: { sha256: string; hosts: string[] }[] }[];
  errors: ErrorBody[];
}

export interface SummaryContext {
  language: Language;
  timeZone: string;
}
