import type { SearchBatch, TotalsRow } from '@fleetfind/contracts';
import { parentOf, toText, type BytePath } from '../paths/byte-path';
import type { Usage, UsageResult } from '../workers/jobs';

const BATCH_ROWS = 1_000;
const BATCH_PATH_LENGTH = 200_000;

/** Adds up what workers measured, as du does: a file with several names counts once. */
export class UsageTotals {
  private readonly rows = new Map<BytePath, Usage>();
  private readonly counted = new Set<string>();

  constructor(starts: BytePath[]) {
    for (const start of starts) this.count(start, start, { files: 0, bytes: 0 });
  }

  add({ rows, linked }: UsageResult): void {
    for (const [start, usages] of rows) for (const [row, usage] of usages) this.count(start, row, usage);
    for (const [inode, start, row, bytes] of linked) {
      if (!this.counted.has(inode)) this.count(start, row, { files: 1, bytes });
      this.counted.add(inode);
    }
  }

  /** Parents come before their children. */
  *batches(): Generator<SearchBatch> {
    let rows: TotalsRow[] = [];
    let pathLength = 0;
    for (const path of [...this.rows.keys()].sort()) {
      rows.push({ path: toText(path), ...this.rows.get(path)! });
      pathLength += path.length;
      if (rows.length < BATCH_ROWS && pathLength < BATCH_PATH_LENGTH) continue;
      yield { type: 'totals', json: JSON.stringify(rows) };
      rows = [];
      pathLength = 0;
    }
    if (rows.length) yield { type: 'totals', json: JSON.stringify(rows) };
  }

  private count(start: BytePath, row: BytePath, { files, bytes }: Usage): void {
    for (let path = row; ; path = parentOf(path)) {
      const usage = this.rows.get(path) ?? { files: 0, bytes: 0 };
      usage.files += files;
      usage.bytes += bytes;
      this.rows.set(path, usage);
      if (path.length <= start.length) return;
    }
  }
}
