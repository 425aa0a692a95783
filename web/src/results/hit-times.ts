import { timeBars, type TimeBar } from '@fleetfind/client';
import type { ResultEvent } from '@fleetfind/contracts';
import { STEP, type Steps } from './steps';

const BARS = 18;

/** The histogram of a growing list of hits. Only a hit outside its range makes it count them all again. */
export class HitTimes {
  private readonly times: number[] = [];
  private first = Infinity;
  private last = -Infinity;
  private bars: TimeBar[] = [];
  private counted = 0;

  constructor(
    readonly hits: readonly ResultEvent[],
    private readonly label: (from: number) => string,
  ) {}

  /** May be abandoned at any pause: the next call goes on from there. */
  *count(): Steps<TimeBar[]> {
    const { hits, times } = this;
    for (const end = hits.length; times.length < end;) {
      const time = Date.parse(hits[times.length]!.modified);
      this.first = Math.min(this.first, time);
      this.last = Math.max(this.last, time);
      if (times.push(time) % STEP === 0) yield;
    }
    if (times.length && (this.bars[0]?.from !== this.first || this.bars.at(-1)!.to <= this.last)) {
      this.bars = timeBars([this.first, this.last], this.label, BARS).map((bar) => ({ ...bar, value: 0 }));
      this.counted = 0;
    }
    while (this.counted < times.length) {
      const time = times[this.counted]!;
      const bar = this.bars.find(({ to }) => time < to);
      if (bar) bar.value++;
      if (++this.counted % STEP === 0) yield;
    }
    return this.bars;
  }
}
