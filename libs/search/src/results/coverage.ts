import { leavesGap, SKIP_SAMPLES, type Skip, type SkipReason } from '@fleetfind/contracts';
import { toText, type BytePath } from '../paths/byte-path';
import type { WalkReport } from '../walk/walk-context';

const LONGEST_SAMPLE = 4_096;

/** What one search looked at, and what it had to leave out. */
export class Coverage implements WalkReport {
  count = 0;
  private readonly skips = new Map<SkipReason, Skip>();

  scanned(count: number): void {
    this.count += count;
  }

  skip(reason: SkipReason, path: BytePath): void {
    const skip = this.skips.get(reason) ?? { reason, count: 0, samples: [] };
    this.skips.set(reason, skip);
    const sample = toText(path.slice(0, LONGEST_SAMPLE));
    if (skip.samples.includes(sample)) return;
    skip.count++;
    if (skip.samples.length < SKIP_SAMPLES) skip.samples.push(sample);
  }

  list(): Skip[] {
    return [...this.skips.values()];
  }

  hasGap(): boolean {
    return [...this.skips.keys()].some(leavesGap);
  }
}
