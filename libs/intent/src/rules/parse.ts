import type { PlanContext } from '@fleetfind/contracts';
import { atomsOf } from './atoms';
import { Chart } from './chart';
import { Refusal, type Clause, type Meaning } from './meaning';
import { isWord } from './vocabulary';

const MAX_ATOMS = 160;
const UNKNOWN_COST = 100;

interface Step {
  cost: number;
  from: number;
  meaning: Meaning;
}

const UNKNOWN: Meaning = { fault: 'unknown' };

/** Covers the whole request with its cheapest clauses. What no clause covers comes back as an `unknown` clause. */
export function parse(message: string, context: PlanContext): Clause[] {
  const atoms = atomsOf(message, isWord, MAX_ATOMS);
  if (atoms.length > MAX_ATOMS) throw new Refusal('too-long', message);
  const chart = new Chart(message, atoms, context);
  const best: Step[] = [];
  for (let from = 0; from < atoms.length; from++) {
    const skip = { end: from + 1, cost: UNKNOWN_COST, value: UNKNOWN };
    for (const { end, cost, value } of [...chart.readings('clause', from), skip]) {
      const total = (best[from]?.cost ?? 0) + cost;
      if (total < (best[end]?.cost ?? Infinity)) best[end] = { cost: total, from, meaning: value as Meaning };
    }
  }
  const clauses: Clause[] = [];
  for (let end = atoms.length, step = best[end]; step; step = best[end]) {
    let { from } = step;
    while (step.meaning === UNKNOWN && best[from]?.meaning === UNKNOWN) from--;
    clauses.unshift({ ...step.meaning, text: chart.text(from, end) });
    end = from;
  }
  return clauses;
}
