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
import { RANKING } from './ranking';
import { SIZES } from './sizes';
import { TIMES } from './times';
import { VALUES } from './values';
import { WORDING } from './wording';

/** Where two readings cost the same, the earlier production wins. */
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
].flat();

const bySymbol = new Map<string, Production[]>();
for (const production of GRAMMAR) {
  bySymbol.set(production.symbol, [...(bySymbol.get(production.symbol) ?? []), production]);
}

export function productionsOf(symbol: string): readonly Production[] {
  return bySymbol.get(symbol) ?? [];
}
