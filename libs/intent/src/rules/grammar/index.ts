import type { Production } from '../production';
import { ABILITIES } from './abilities';
import { CONTENTS } from './contents';
import { EXCLUSIONS } from './exclusions';
import { HOSTS } from './hosts';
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
  VALUES,
  PLACES,
  HOSTS,
  SIZES,
  TIMES,
  PERMISSIONS,
  OWNERS,
  NAMES,
  EXCLUSIONS,
  CONTENTS,
  RANKING,
  ABILITIES,
  WORDING,
  PRINTING,
  REFUSALS,
].flat();

const bySymbol = new Map<string, Production[]>();
for (const production of GRAMMAR) {
  bySymbol.set(production.symbol, [...(bySymbol.get(production.symbol) ?? []), production]);
}

export function productionsOf(symbol: string): readonly Production[] {
  return bySymbol.get(symbol) ?? [];
}
