import { byText } from './by-text';
import type { FoundLine } from './search-state';

const LAST = Number.MAX_SAFE_INTEGER;

/** Merges the lines of all hosts. The lines of one entry stay together, and lines with no time come last. */
export function inTimeOrder(lines: readonly FoundLine[]): FoundLine[] {
  return lines.toSorted(
    (a, b) => (a.time ?? LAST) - (b.time ?? LAST) || byText(a.host, b.host) || byText(a.file, b.file),
  );
}
