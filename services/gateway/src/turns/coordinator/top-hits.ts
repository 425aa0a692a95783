import { compareHits, type FileLines, type Hit, type Sort } from '@fleetfind/contracts';
import type { Held } from './search-checkpoint';

interface Ranked {
  host: string;
  hit: Hit;
}

const RUN_LENGTH = 500;
const fileKey = (host: string, file: string, fileBytes = ''): string => `${host}\0${file}\0${fileBytes}`;

/** The fleet's top hits so far, in memory proportional to `limit`. */
export class TopHits {
  private ranked: Ranked[] = [];
  private worst?: Ranked;
  private readonly lines = new Map<string, FileLines[]>();

  constructor(
    private readonly sort: Sort,
    private readonly limit: number,
  ) {}

  /** Gives the part that may still end in the top, which is all that a successor needs. */
  offer({ host, hits = [], lines = [] }: Held): Held {
    const contenders = hits.filter((hit) => !this.worst || this.compare({ host, hit }, this.worst) < 0);
    for (const hit of contenders) this.ranked.push({ host, hit });
    if (this.ranked.length >= 2 * this.limit) this.prune();
    for (const more of lines) {
      const key = fileKey(host, more.file, more.fileBytes);
      if (!this.lines.get(key)?.push(more)) this.lines.set(key, [more]);
    }
    return { host, hits: contenders, lines };
  }

  /** In order, as runs of one host's hits with their further lines. */
  finish(): Required<Held>[] {
    this.prune();
    const runs: Required<Held>[] = [];
    for (const { host, hit } of this.ranked) {
      let run = runs.at(-1);
      if (run?.host !== host || run.hits.length >= RUN_LENGTH) runs.push((run = { host, hits: [], lines: [] }));
      run.hits.push(hit);
      if (!this.lines.size) continue;
      const key = fileKey(host, hit[0], hit[8]?.fileBytes);
      for (const more of this.lines.get(key) ?? []) run.lines.push(more);
      // Or a host that repeats a hit would multiply its lines.
      this.lines.delete(key);
    }
    return runs;
  }

  private prune(): void {
    this.ranked = this.ranked.sort((a, b) => this.compare(a, b)).slice(0, this.limit);
    this.worst = this.ranked[this.limit - 1];
  }

  private compare(a: Ranked, b: Ranked): number {
    return compareHits(this.sort, a.hit, b.hit) || (a.host < b.host ? -1 : Number(a.host > b.host));
  }
}
