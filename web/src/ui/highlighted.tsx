import type { Match } from '@fleetfind/contracts';
import type { ReactNode } from 'react';

/** A line as text, with its matching ranges marked. */
export function Highlighted({ text, ranges }: Pick<Match, 'text' | 'ranges'>): ReactNode {
  const parts: ReactNode[] = [];
  let at = 0;
  for (const [start, end] of ranges) {
    if (start < at || end <= start) continue;
    parts.push(text.slice(at, start), <mark key={start}>{text.slice(start, end)}</mark>);
    at = end;
  }
  return [...parts, text.slice(at)];
}
