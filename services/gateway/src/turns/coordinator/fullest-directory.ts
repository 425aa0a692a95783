import { isWithin, type SearchReport, type TotalsEvent } from '@fleetfind/contracts';

type Directory = NonNullable<SearchReport['fullestDirectory']>;

/** Ties go to the larger, then by host, so that the answer does not depend on which host was quicker. */
const isFuller = (one: Directory, other: Directory): boolean =>
  (one.files - other.files || one.bytes - other.bytes || Number(one.host < other.host)) > 0;

/** Finds the row with the most files, other than the start paths, which hold everything. */
export class FullestDirectory {
  found: Directory | undefined;
  /** By host, the start paths that its last row begins with. Rows come sorted, so no other can have more below it. */
  private readonly starts = new Map<string, string[]>();

  add({ host, rows }: Pick<TotalsEvent, 'host' | 'rows'>): void {
    let starts = this.starts.get(host) ?? [];
    for (const row of rows) {
      starts = starts.filter((start) => row.path.startsWith(start));
      const directory = { host, ...row };
      if (!starts.some((start) => isWithin(row.path, start))) starts.push(row.path);
      else if (row.files > 0 && (!this.found || isFuller(directory, this.found))) this.found = directory;
    }
    this.starts.set(host, starts);
  }
}
