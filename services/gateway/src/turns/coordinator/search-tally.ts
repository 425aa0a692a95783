import type { HitsItem, LogItem } from '@fleetfind/bus/gateway';
import {
  toResultEvent,
  type ResultEvent,
  type SearchReport,
  type TotalsEvent,
  type TotalsRow,
} from '@fleetfind/contracts';
import { FullestDirectory } from './fullest-directory';

const SAMPLE_HITS = 50;
const COUNTED_DIRECTORIES = 10_000;
const REPORTED_DIRECTORIES = 10;
const COMPARED_FILES = 20;
const ROWS_PER_HOST = 20;

const addRows = (a: TotalsRow, b: TotalsRow): TotalsRow => ({
  path: '…',
  files: a.files + b.files,
  bytes: a.bytes + b.bytes,
});

/** The shape of one search's results, in bounded memory. */
export class SearchTally {
  /** With totals by host, rows do not overlap, so those that are not kept still count toward the sum. */
  private rowsAddUp = false;
  private readonly sample: ResultEvent[] = [];
  private directories: Map<string, number> | undefined = new Map();
  private readonly totals = new Map<string, TotalsEvent>();
  private readonly fullest = new FullestDirectory();
  /** File, then hash, then hosts. */
  private readonly versions = new Map<string, Map<string, string[]>>();

  add(item: LogItem): void {
    if (item.type === 'tool_call') this.rowsAddUp = item.args.totals?.by === 'host';
    if (item.type === 'hits') this.addHits(item);
    if (item.type !== 'totals') return;
    if (!this.rowsAddUp) this.fullest.add(item);
    const rows = [...(this.totals.get(item.host)?.rows ?? []), ...item.rows];
    const dropped = rows.sort((a, b) => b.bytes - a.bytes).splice(ROWS_PER_HOST);
    if (this.rowsAddUp && dropped.length) rows.push([rows.pop()!, ...dropped].reduce(addRows));
    this.totals.set(item.host, { ...item, rows });
  }

  report(): Pick<SearchReport, 'sample' | 'directories' | 'totals' | 'fullestDirectory' | 'versions'> {
    const directories = [...(this.directories ?? [])].map(([path, hits]) => ({ path, hits }));
    return {
      sample: this.sample,
      directories: directories.sort((a, b) => b.hits - a.hits).slice(0, REPORTED_DIRECTORIES),
      totals: [...this.totals.values()],
      fullestDirectory: this.fullest.found,
      versions: [...this.versions].map(([file, groups]) => ({
        file,
        groups: [...groups]
          .map(([sha256, hosts]) => ({ sha256, hosts }))
          .sort((a, b) => b.hosts.length - a.hosts.length),
      })),
    };
  }

  private addHits({ searchId, host, hits }: HitsItem): void {
    for (const hit of hits) {
      const [file] = hit;
      if (this.sample.length < SAMPLE_HITS) this.sample.push(toResultEvent(searchId, host, hit));
      if (hit[8]?.sha256) this.addVersion(file, hit[8].sha256, host);
      if (!this.directories) continue;
      const directory = file.slice(0, file.lastIndexOf('/')) || '/';
      this.directories.set(directory, (this.directories.get(directory) ?? 0) + 1);
      if (this.directories.size > COUNTED_DIRECTORIES) this.directories = undefined;
    }
  }

  private addVersion(file: string, sha256: string, host: string): void {
    if (!this.versions.has(file) && this.versions.size < COMPARED_FILES) this.versions.set(file, new Map());
    const groups = this.versions.get(file);
    if (groups && !groups.has(sha256)) groups.set(sha256, []);
    groups?.get(sha256)?.push(host);
  }
}
