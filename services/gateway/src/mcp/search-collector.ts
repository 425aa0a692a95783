import type { TurnEvent } from '@fleetfind/contracts';
import type { SearchFindings } from '@fleetfind/intent';

/** More than ever fit a tool's result. */
const KEPT_HITS = 200;
const KEPT_ROWS_PER_HOST = 200;

/** Gathers a turn of one search in bounded memory. */
export class SearchCollector implements SearchFindings {
  hits = 0;
  truncated = false;
  summary = '';
  failed = false;
  readonly hosts: SearchFindings['hosts'] = [];
  readonly sample: SearchFindings['sample'] = [];
  readonly totals: SearchFindings['totals'] = [];
  readonly errors: SearchFindings['errors'] = [];

  add(event: TurnEvent): void {
    switch (event.type) {
      case 'result':
        if (this.sample.length < KEPT_HITS) this.sample.push(event);
        return;
      case 'lines': {
        const hit = this.sample.find(({ host, file }) => host === event.host && file === event.file);
        if (hit) hit.moreMatches = true;
        return;
      }
      case 'totals': {
        const earlier = this.totals.find(({ host }) => host === event.host);
        const rows = [...(earlier?.rows ?? []), ...event.rows].sort((a, b) => b.bytes - a.bytes);
        if (earlier) earlier.rows = rows.slice(0, KEPT_ROWS_PER_HOST);
        else this.totals.push({ ...event, rows: rows.slice(0, KEPT_ROWS_PER_HOST) });
        return;
      }
      case 'host':
        return void this.hosts.push(event);
      case 'error':
        return void this.errors.push(event);
      case 'delta':
        if (event.source === 'summary') this.summary += event.content;
        return;
      case 'done':
        [this.hits, this.truncated, this.failed] = [event.total, event.truncated, event.outcome === 'failed'];
    }
  }
}
