import type { FileLines, Hit, HostState, ResolvedQuery, SearchEnd, ToolCallEvent } from '@fleetfind/contracts';

export interface SearchPlan {
  call: ToolCallEvent;
  /** Its place among the turn's searches. */
  position: number;
  targets: { id: string; name: string }[];
  resolved: ResolvedQuery;
  startedAt: number;
}

export interface HostEnding extends Partial<Omit<SearchEnd, 'state'>> {
  state: HostState;
}

export interface HostProgress {
  /** The last of its messages whose effect is stored. */
  seq: number;
  hits: number;
  lines: number;
  bytes: number;
  scanned: number;
  /** The agent process that took the job. */
  worker?: string;
  following?: boolean;
  /** Set once a fleet-wide limit has turned some of its output away. */
  cut?: string;
  end?: HostEnding & { elapsedMs: number };
}

/** Output of a sorted search, kept until the last host ends. */
export interface Held {
  host: string;
  hits?: Hit[];
  lines?: FileLines[];
}

export interface SearchState {
  plan: SearchPlan;
  /** By host id. */
  progress: Map<string, HostProgress>;
  held: Held[];
  /** Its last events are in the log. */
  closed: boolean;
}

export const PLAN_FIELD = 'plan:';
export const planField = (searchId: string): string => PLAN_FIELD + searchId;
export const progressField = (searchId: string, hostId: string): string => `progress:${searchId}:${hostId}`;
export const heldField = (searchId: string, hostId: string, seq: number): string => `held:${searchId}:${hostId}:${seq}`;
export const closedField = (searchId: string): string => `closed:${searchId}`;

export function newSearchState(plan: SearchPlan): SearchState {
  return { plan, progress: new Map(), held: [], closed: false };
}

export function restoreSearches(checkpoint: Record<string, string>): SearchState[] {
  const fields = Object.entries(checkpoint);
  const plans = fields
    .filter(([field]) => field.startsWith(PLAN_FIELD))
    .map(([, json]) => JSON.parse(json) as SearchPlan);
  const searches = new Map(
    plans.sort((a, b) => a.position - b.position).map((plan) => [plan.call.searchId, newSearchState(plan)]),
  );
  // In message order, so that a file's further lines keep theirs.
  const seqOf = (field: string): number => Number(field.split(':')[3] ?? 0);
  for (const [field, json] of fields.sort(([a], [b]) => seqOf(a) - seqOf(b))) {
    const [kind, searchId = '', hostId = ''] = field.split(':');
    const search = searches.get(searchId);
    if (kind === 'progress') search?.progress.set(hostId, JSON.parse(json) as HostProgress);
    else if (kind === 'held') search?.held.push(JSON.parse(json) as Held);
    else if (kind === 'closed' && search) search.closed = true;
  }
  return [...searches.values()];
}
