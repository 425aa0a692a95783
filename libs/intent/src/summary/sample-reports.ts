import {
  toResultEvent,
  type HitDetails,
  type HostEvent,
  type ResultEvent,
  type SearchReport,
} from '@fleetfind/contracts';

/** Builders for the specs of summaries and of the model. */
export function hostEnd(host: string, fields: Partial<HostEvent> = {}): HostEvent {
  const searched = fields.state === 'offline' ? undefined : ['/var/log'];
  return {
    type: 'host',
    searchId: 's',
    host,
    state: 'complete',
    hits: 0,
    elapsedMs: 1,
    skipped: [],
    searched,
    ...fields,
  };
}

export function hit(host: string, file: string, details?: HitDetails): ResultEvent {
  const modified = Date.UTC(2026, 4, 1);
  return toResultEvent('s', host, [file, 'file', 1_536, modified, modified, 'root', 'root', 0o644, details]);
}

export function report(fields: Partial<SearchReport> = {}): SearchReport {
  const hosts = fields.hosts ?? [hostEnd('web-01')];
  return {
    searchId: 's',
    query: {},
    planner: 'rules',
    hits: hosts.reduce((sum, { hits }) => sum + hits, 0),
    lines: 0,
    truncated: false,
    hosts,
    directories: [],
    sample: [],
    totals: [],
    versions: [],
    errors: [],
    ...fields,
  };
}
