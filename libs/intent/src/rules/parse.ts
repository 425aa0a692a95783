import type { PlanContext } from '@fleetfind/contracts';
import { atomsOf } from './atoms';
import { Chart } from './chart';
import { doubtfulIn } from './doubts';
import { Refusal, type Clause, type Meaning } from './meaning';
import type { Reading } from './pattern';
import { isWord } from './vocabulary';

const MAX_ATOMS = 160;
const UNKNOWN_COST = 100;

interface Step {
  cost: number;
  from: number;
  reading: Reading;
}

const UNKNOWN: Meaning = { fault: 'unknown' };

/** A clause that rests on a doubtful value counts as unknown, and so cannot give way to a still poorer reading. */
function clauseOf({ from, reading }: Step, steps: Step[], chart: Chart): Clause {
  const others = steps.flatMap((step) => (step.from === from ? [] : (step.reading.value as Meaning)));
  const doubtful = doubtfulIn(reading, chart, others);
  if (doubtful) return { ...UNKNOWN, text: doubtful };
  return { ...(reading.value as Meaning), text: chart.text(from, reading.end) };
}

/** Covers the whole request with its cheapest clauses. What no clause covers comes back as an `unknown` clause. */
export function parse(message: string, context: PlanContext): Clause[] {
  const atoms = atomsOf(message, isWord, MAX_ATOMS);
  if (atoms.length > MAX_ATOMS) throw new Refusal('too-long', message);
  const chart = new Chart(message, atoms, context);
  const best: Step[] = [];
  for (let from = 0; from < atoms.length; from++) {
    const skip = { symbol: 'clause', end: from + 1, cost: UNKNOWN_COST, value: UNKNOWN };
    for (const reading of [...chart.readings('clause', from), skip]) {
      const { end, cost } = reading;
      const total = (best[from]?.cost ?? 0) + cost;
      if (total < (best[end]?.cost ?? Infinity)) best[end] = { cost: total, from, reading };
    }
  }
  const steps: Step[] = [];
  for (let step = best[atoms.length]; step;) {
    let { from } = step;
    while (step.reading.value === UNKNOWN && best[from]?.reading.value === UNKNOWN) from--;
    steps.unshift({ ...step, from });
    step = best[from];
  }
  return steps.map((step) => clauseOf(step, steps, chart));
}
