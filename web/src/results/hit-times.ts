import { timeBars, type TimeBar } from '@fleetfind/client';
import type { ResultEvent } from '@fleetfind/contracts';

const BARS = 18;
const known = new WeakMap<ResultEvent[], { times: number[]; bars: TimeBar[] }>();

/** The histogram of a growing list of hits. Only a hit outside its range makes it count them all again. */
export function hitsByTime(hits: ResultEvent[], label: (from: number) => string): TimeBar[] {
  const histogram = known.get(hits) ?? { times: [], bars: [] };
  known.set(hits, histogram);
  let outgrown = false;
  for (const { modified } of hits.slice(histogram.times.length)) {
    const time = Date.parse(modified);
    histogram.times.push(time);
    const bar = histogram.bars.find(({ from, to }) => from <= time && time < to);
    if (bar) bar.value++;
    else outgrown = true;
  }
  if (outgrown) histogram.bars = timeBars(histogram.times, label, BARS);
  return histogram.bars;
}
