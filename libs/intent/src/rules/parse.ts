import type { PlanContext } from '@fleetfind/contracts';
import { atomsOf, type Atom } from './atoms';
import { productionsOf } from './grammar';
import { Refusal, type Clause, type Meaning } from './meaning';
import { isTerm, type Reading } from './pattern';
import type { Sentence } from './production';
import { isWord, wordsAt } from './vocabulary';

/** Both lie well beyond any real request, and bound the time that one can take. */
const MAX_ATOMS = 160;
const MAX_STEPS = 50_000;
const UNKNOWN_COST = 100;
const NONE: readonly Reading[] = [];

/** Every reading of every stretch of a request, each worked out once and only when asked for. */
class Chart implements Sentence {
  private readonly words: Map<string, Reading[]>[];
  private readonly classes: string[][];
  private readonly terms: Map<string, readonly Reading[]>[];

  private steps = 0;

  constructor(
    private readonly message: string,
    readonly atoms: readonly Atom[],
    readonly context: PlanContext,
  ) {
    const end = { symbol: 'END', end: atoms.length, cost: 0, value: '' };
    this.words = [...atoms.map((_, at) => wordsAt(atoms, at)), new Map([['END', [end]]])];
    this.classes = this.words.map((words) => [...words.keys()]);
    this.terms = this.words.map(() => new Map());
    for (const [at, words] of this.words.entries()) {
      const isFirst = at === 0 || ['COMMA', 'STOP', 'OPEN'].some((mark) => this.words[at - 1]?.has(mark));
      if (isFirst) words.set('START', [{ symbol: 'START', end: at, cost: 0, value: '' }]);
    }
  }

  readings(symbol: string, at: number): readonly Reading[] {
    if (++this.steps > MAX_STEPS) throw new Refusal('too-long', this.message);
    if (!isTerm(symbol)) return this.words[at]?.get(symbol) ?? NONE;
    const known = this.terms[at]?.get(symbol);
    if (known) return known;
    const cheapest: Reading[] = [];
    for (const production of productionsOf(symbol)) {
      for (const reading of production.read(this, at)) {
        const rival = cheapest.findIndex(({ end }) => end === reading.end);
        if (rival < 0) cheapest.push(reading);
        else if (reading.cost < (cheapest[rival]?.cost ?? 0)) cheapest[rival] = reading;
      }
    }
    this.terms[at]?.set(symbol, cheapest);
    return cheapest;
  }

  classesAt(at: number): readonly string[] {
    return this.classes[at] ?? [];
  }

  text(from: number, to: number): string {
    return this.message.slice(this.atoms[from]?.start, this.atoms[to - 1]?.end);
  }
}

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
