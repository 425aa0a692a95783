import { bisectRight } from 'd3-array';
import { timeTicks } from 'd3-time';

export interface TimeBar {
  key: string;
  label: string;
  value: number;
  from: number;
  /** Exclusive. */
  to: number;
}

/** A histogram of epoch milliseconds in about `count` bars, which begin at round local times. */
export function timeBars(times: ArrayLike<number>, label: (from: number) => string, count = 30): TimeBar[] {
  let [first, last] = [Infinity, -Infinity];
  for (let at = 0; at < times.length; at++) {
    first = Math.min(first, times[at] ?? first);
    last = Math.max(last, times[at] ?? last);
  }
  if (first > last) return [];
  const ticks = timeTicks(new Date(first), new Date(Math.max(last, first + count * 1_000)), count).map(Number);
  const starts = [first, ...ticks.filter((tick) => tick > first && tick <= last)];
  const bars = starts.map((from, at) => ({
    key: String(from),
    label: label(from),
    value: 0,
    from,
    to: starts[at + 1] ?? last + 1,
  }));
  for (let at = 0; at < times.length; at++) {
    const time = times[at] ?? first;
    const bar = bars[bisectRight(starts, time) - 1];
    if (bar) bar.value++;
  }
  return bars;
}
