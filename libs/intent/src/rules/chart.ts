import type { PlanContext } from '@fleetfind/contracts';
import type { Atom } from './atoms';
import { productionsAt } from './grammar';
import { Refusal } from './meaning';
import { NONE, symbolCount, symbolNamed, type GrammarSymbol, type Reading } from './pattern';
import type { Sentence } from './production';
import { wordsAt } from './vocabulary';

/** Lies well beyond any real request, and bounds the time that one can take. */
const MAX_STEPS = 50_000;

/** Every reading of every stretch of a request, each worked out once and only when asked for. */
export class Chart implements Sentence {
  private readonly classes: string[][];
  /** By position, then by the symbol's slot. */
  private readonly cells: (readonly Reading[] | undefined)[][];
  private steps = 0;

  constructor(
    private readonly message: string,
    readonly atoms: readonly Atom[],
    readonly context: PlanContext,
  ) {
    const mark = (symbol: string, at: number): [string, Reading[]] => [
      symbol,
      [{ symbol, end: at, cost: 0, value: '' }],
    ];
    const words = [...atoms.map((_, at) => wordsAt(atoms, at)), new Map([mark('END', atoms.length)])];
    this.classes = words.map((found) => [...found.keys()]);
    this.cells = words.map((found, at) => {
      const isFirst = at === 0 || ['COMMA', 'STOP', 'OPEN'].some((name) => words[at - 1]?.has(name));
      const cells: (readonly Reading[] | undefined)[] = [];
      cells.length = symbolCount();
      for (const [name, readings] of isFirst ? [...found, mark('START', at)] : found)
        cells[symbolNamed(name).slot] = readings;
      return cells;
    });
  }

  read(symbol: GrammarSymbol, at: number): readonly Reading[] {
    if (++this.steps > MAX_STEPS) throw new Refusal('too-long', this.message);
    const cells = this.cells[at];
    if (!cells) return NONE;
    return cells[symbol.slot] ?? (symbol.isTerm ? (cells[symbol.slot] = this.cheapest(symbol.name, at)) : NONE);
  }

  readings(symbol: string, at: number): readonly Reading[] {
    return this.read(symbolNamed(symbol), at);
  }

  isAt(at: number, ...symbols: string[]): boolean {
    return symbols.some((symbol) => this.readings(symbol, at).length > 0);
  }

  classesAt(at: number): readonly string[] {
    return this.classes[at] ?? [];
  }

  text(from: number, to: number): string {
    return this.message.slice(this.atoms[from]?.start, this.atoms[to - 1]?.end);
  }

  /** One reading of a term for each place where it may end. */
  private cheapest(term: string, at: number): readonly Reading[] {
    const kept: Reading[] = [];
    for (const production of productionsAt(term, this, at)) {
      for (const reading of production.read(this, at)) {
        const rival = kept.findIndex(({ end }) => end === reading.end);
        if (rival < 0) kept.push(reading);
        else if (reading.cost < (kept[rival]?.cost ?? 0)) kept[rival] = reading;
      }
    }
    return kept.length > 0 ? kept : NONE;
  }
}
