import { byText } from './by-text';
import type { FoundLine } from './search-state';

const times = new WeakMap<FoundLine, number>();

/** Epoch milliseconds of the log entry that a line belongs to. */
export function timeOf(line: FoundLine): number | undefined {
  if (!line.match.time) return undefined;
  const time = times.get(line) ?? Date.parse(line.match.time);
  times.set(line, time);
  return time;
}

/** Merges the lines of all hosts. The lines of one entry stay together, and lines with no time come last. */
export function inTimeOrder(lines: readonly FoundLine[]): FoundLine[] {
  return lines
    .map((line) => ({ line, time: timeOf(line) ?? Number.MAX_SAFE_INTEGER }))
    .sort((a, b) => a.time - b.time || byText(a.line.host, b.line.host) || byText(a.line.file, b.line.file))
    .map(({ line }) => line);
}
