import type { GrammarSymbol } from '../pattern';
import type { Production, Sentence } from '../production';
import { ABILITIES } from './abilities';
import { ASIDES } from './asides';
import { CHINESE_TEXT } from './chinese-text';
import { CONTENTS } from './contents';
import { EXCLUSIONS } from './exclusions';
import { HOSTS } from './hosts';
import { NAME_TESTS } from './name-tests';
import { NAMES } from './names';
import { NUMBERS } from './numbers';
import { OWNERS } from './owners';
import { PERMISSIONS } from './permissions';
import { PLACES } from './places';
import { PRINTING } from './printing';
import { RANKING } from './ranking';
import { REFUSALS } from './refusals';
import { SIZES } from './sizes';
import { TIMES } from './times';
import { VALUES } from './values';
import { WORDING } from './wording';

/**
 * A condition costs about 1, a word of no weight 0.3, and a doubtful reading 2 or more; an unknown word costs 100.
 * Where two readings cost the same, the earlier production wins.
 */
const GRAMMAR = [
  NUMBERS,
  CHINESE_TEXT,
  VALUES,
  PLACES,
  HOSTS,
  SIZES,
  TIMES,
  PERMISSIONS,
  OWNERS,
  NAME_TESTS,
  NAMES,
  EXCLUSIONS,
  CONTENTS,
  RANKING,
  ABILITIES,
  WORDING,
  ASIDES,
  PRINTING,
  REFUSALS,
].flat();

/** A term's productions by what they begin with, each as its place in the grammar. */
interface Openings {
  anywhere: number[];
  byClass: Map<string, number[]>;
  /** Those that begin with a term, or with `START`, which is no word's class. */
  byTerm: Map<GrammarSymbol, number[]>;
}

const OPENINGS = new Map<string, Openings>();
for (const [place, { symbol, first }] of GRAMMAR.entries()) {
  const openings: Openings = OPENINGS.get(symbol) ?? { anywhere: [], byClass: new Map(), byTerm: new Map() };
  OPENINGS.set(symbol, openings);
  if (!first) openings.anywhere.push(place);
  const { byClass, byTerm } = openings;
  for (const opener of first ?? []) {
    if (opener.isTerm || opener.name === 'START') byTerm.set(opener, [...(byTerm.get(opener) ?? []), place]);
    else byClass.set(opener.name, [...(byClass.get(opener.name) ?? []), place]);
  }
}

/** The productions of a term that can begin at a position, in the grammar's order. */
export function productionsAt(symbol: string, sentence: Sentence, at: number): Production[] {
  const openings = OPENINGS.get(symbol);
  if (!openings) throw new Error(`The grammar has no term "${symbol}"`);
  const places = [...openings.anywhere];
  for (const name of sentence.classesAt(at)) places.push(...(openings.byClass.get(name) ?? []));
  for (const [opener, begun] of openings.byTerm) if (sentence.read(opener, at).length > 0) places.push(...begun);
  const productions: Production[] = [];
  for (const place of places.length > 1 ? places.toSorted((left, right) => left - right) : places) {
    const production = GRAMMAR[place];
    if (production && production !== productions.at(-1)) productions.push(production);
  }
  return productions;
}
