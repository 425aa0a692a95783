import type { PlanContext } from '@fleetfind/contracts';
import type { Atom } from './atoms';
import type { Period } from './calendar';
import type { Grant, Meaning, NameTest, Span, Value, ValueList } from './meaning';
import {
  compile,
  firstSymbolsOf,
  NONE,
  startAt,
  type GrammarSymbol,
  type Reading,
  type Source,
  type Trail,
} from './pattern';
import { simplified } from './vocabulary/traditional';

/** The terms of the grammar, and the value of each. */
export interface Terms {
  numeral: number;
  number: number;
  count: number;
  size: number;
  age: string;
  period: Period;
  date: string;
  clock: string;
  span: Span;
  /** Quoted, or unlike any ordinary word. */
  literal: Value;
  /** A literal, or a word that the grammar has no other use for. */
  value: Value;
  /** Any word at all, for places where only a value can stand. */
  forced: Value;
  /** Several unquoted words, or Chinese text. */
  phrase: Value;
  values: ValueList;
  texts: ValueList;
  path: string;
  paths: string[];
  host: string;
  hosts: string[];
  fileName: NameTest;
  bareName: NameTest;
  name: NameTest;
  names: NameTest;
  skipped: string[];
  account: string | number;
  percentage: string;
  news: string;
  /** Unquoted Chinese text in a place where nothing else can stand. */
  dictated: Value;
  mode: string;
  rights: Grant;
  people: Grant;
  grant: Grant;
  clause: Meaning;
}

export interface Sentence extends Source {
  atoms: readonly Atom[];
  context: PlanContext;
  readings(symbol: string, at: number): readonly Reading[];
  /** Whether any of these symbols can be read at a position. */
  isAt(at: number, ...symbols: string[]): boolean;
  /** The classes of the vocabulary's words that start at a position. */
  classesAt(at: number): readonly string[];
  text(from: number, to: number): string;
}

export interface Production {
  symbol: keyof Terms;
  /** A match begins with one of these symbols. Absent where it may begin anywhere. */
  first?: ReadonlySet<GrammarSymbol>;
  read(sentence: Sentence, at: number): readonly Reading[];
}

/** What a pattern matched, for the production that gives it a value. */
export class Match {
  private readonly taken: Reading[] = [];

  constructor(
    private readonly sentence: Sentence,
    private readonly start: number,
    private readonly trail: Trail,
  ) {
    for (let step: Trail | undefined = trail; step?.taken; step = step.before) this.taken.unshift(step.taken);
  }

  get context(): PlanContext {
    return this.sentence.context;
  }

  /** In simplified characters, which the grammar is written in. */
  get text(): string {
    return simplified(this.typed);
  }

  get typed(): string {
    return this.sentence.text(this.start, this.trail.at);
  }

  has(...symbols: string[]): boolean {
    return this.taken.some(({ symbol }) => symbols.includes(symbol));
  }

  /** Which of these symbols was matched last. */
  last(...symbols: string[]): string | undefined {
    return this.taken.findLast(({ symbol }) => symbols.includes(symbol))?.symbol;
  }

  isPrecededBy(...symbols: string[]): boolean {
    return this.sentence.isAt(this.start - 1, ...symbols);
  }

  isFollowedBy(...symbols: string[]): boolean {
    return this.sentence.isAt(this.trail.at, ...symbols);
  }

  /** The values that the vocabulary gives the matched words of a class. */
  words(wordClass: string): string[] {
    return this.taken.filter(({ symbol }) => symbol === wordClass).map(({ value }) => String(value));
  }

  word(wordClass: string): string {
    return this.words(wordClass)[0] ?? '';
  }

  all<Term extends keyof Terms>(...terms: Term[]): Terms[Term][] {
    return this.taken.filter(({ symbol }) => terms.includes(symbol as Term)).map(({ value }) => value as Terms[Term]);
  }

  /** The first of these terms, one of which the pattern must require. */
  get<Term extends keyof Terms>(...terms: Term[]): Terms[Term] {
    const [first] = this.all(...terms);
    if (first === undefined) throw new Error(`The pattern that matched "${this.text}" has no ${terms.join(' or ')}`);
    return first;
  }
}

type Build<Result> = (match: Match) => Result | undefined;

/** A term made of other symbols. `build` rejects a match by giving undefined. */
export function term<Term extends keyof Terms>(
  symbol: Term,
  notation: string,
  build: Build<Terms[Term]>,
  cost = 0,
): Production {
  const pattern = compile(notation);
  return {
    symbol,
    first: firstSymbolsOf(pattern),
    read(sentence, at) {
      const trails: Trail[] = [];
      pattern(sentence, startAt(at, cost), trails);
      const readings: Reading[] = [];
      for (const trail of trails) {
        const value = trail.at > at ? build(new Match(sentence, at, trail)) : undefined;
        if (value !== undefined) readings.push({ symbol, end: trail.at, cost: trail.cost, value, trail });
      }
      return readings;
    },
  };
}

/** A term that is read straight from the atoms. */
export function scanned<Term extends keyof Terms>(
  symbol: Term,
  scan: (atom: Atom, at: number, sentence: Sentence) => { value: Terms[Term]; end?: number; cost?: number } | undefined,
): Production {
  return {
    symbol,
    read(sentence, at) {
      const atom = sentence.atoms[at];
      const found = atom && scan(atom, at, sentence);
      if (!found) return NONE;
      return [{ symbol, end: found.end ?? at + 1, cost: found.cost ?? 0, value: found.value, trail: startAt(at, 0) }];
    },
  };
}

/** A part of a request that stands by itself. The reading with the cheapest clauses wins, so longer ones do. */
export function clause(notation: string, meaning: Meaning | Build<Meaning>, cost = 1): Production {
  return term('clause', notation, typeof meaning === 'function' ? meaning : () => meaning, cost);
}
