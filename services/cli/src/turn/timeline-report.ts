import { inTimeOrder, timeBars } from '@fleetfind/client';
import { print, tell } from '../terminal/output';
import { bar, localTime } from '../terminal/table';
import { HitText } from './hit-text';
import type { Report } from './report';

export const reportTimeline: Report = async ({ lines, query }, { look, flags }) => {
  const text = new HitText(look, flags);
  for (const line of inTimeOrder(lines)) text.addLines({ ...line, matches: [line.match] }, query);
  text.endFile();
  await print(text.take());
  const times = lines.flatMap(({ time }) => time ?? []);
  if (times.length < lines.length) tell(`${lines.length - times.length} lines have no time, and come last.`, 'yellow');
  if (flags.quiet) return;
  const bars = timeBars(times, localTime, 12);
  const highest = Math.max(...bars.map(({ value }) => value));
  for (const { label, value } of bars) tell(`${label} ${bar(value / highest, 40)} ${value}`, 'dim');
};
