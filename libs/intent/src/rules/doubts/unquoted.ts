import type { Meaning, Value } from '../meaning';
import type { Reading, Trail } from '../pattern';

/** Words that a clause took as data although no quotes say so. */
export interface Unquoted {
  text: string;
  start: number;
  end: number;
  /** What the clause means. */
  meaning: Meaning;
  /** The symbols that the clause matched before and after it. */
  before: string[];
  after: string[];
}

const DATA = new Set(['literal', 'value', 'forced', 'phrase', 'dictated']);

function leavesOf(reading: Reading): Reading[] {
  if (DATA.has(reading.symbol) || !reading.trail?.taken) return [reading];
  const leaves: Reading[] = [];
  for (let step: Trail | undefined = reading.trail; step?.taken; step = step.before)
    leaves.unshift(...leavesOf(step.taken));
  return leaves;
}

export function unquotedIn(clause: Reading): Unquoted[] {
  const leaves = leavesOf(clause);
  const symbols = leaves.map(({ symbol }) => symbol);
  return leaves.flatMap(({ symbol, value, end, trail }, index) => {
    if (!DATA.has(symbol) || (value as Value).quoted) return [];
    let first = trail;
    while (first?.before) first = first.before;
    const start = first?.at ?? end - 1;
    const [before, after] = [symbols.slice(0, index), symbols.slice(index + 1)];
    return { text: (value as Value).text, start, end, meaning: clause.value as Meaning, before, after };
  });
}
