/** Words of this length or more are repaired, along with the short ones that requests are full of. */
const LONG = 7;
const SHORT = new Set(
  `files folder search system normal larger bigger hours which whose their hidden empty belong string under errors
   delete remove levels named within except entire`.split(/\s+/),
);
/** Slips in words too short to repair by rule. */
const SLIPS = new Map(
  Object.entries({
    wth: 'with',
    teh: 'the',
    fnd: 'find',
    fidn: 'find',
    fiel: 'file',
    taht: 'that',
    adn: 'and',
    al: 'all',
  }),
);
/** Real words that happen to lie a slip away from a repairable one. */
const REAL = new Set(
  `filed filer fills fines fires fails flies holder fodder houses yours strong spring sting staring stating starring
   patching marching modifier changer charged chanced remote removed deleted expect excerpt witch hinder loader logger
   lager ledger digger currency mending enduring prevent preset parent pretend labels nailed lasting linking unread
   errands formal sister smelled container containers replaced renamed truncated installed restarted destroyed
   uploads extracted rotated disabled upgraded unreadable unwritable executor producer selector collector
   product products exported imported imports reported session sessions message timeout`.split(/\s+/),
);

const withoutOneLetter = (word: string): string[] =>
  word.split('').map((_, at) => word.slice(0, at) + word.slice(at + 1));

/** Repairs a word in which one letter is missing, extra, wrong or out of place. */
export class Speller {
  private readonly byVariant = new Map<string, string>();

  constructor(words: Iterable<string>) {
    const repairable = [...SHORT, ...[...words].filter((word) => word.length >= LONG && /^[a-z]+$/.test(word))];
    for (const word of repairable.toReversed())
      for (const variant of withoutOneLetter(word)) this.byVariant.set(variant, word);
    for (const word of repairable) this.byVariant.set(word, word);
  }

  corrected(typed: string): string | undefined {
    if (SLIPS.has(typed) || !/^[a-z]{4,18}$/.test(typed) || REAL.has(typed)) return SLIPS.get(typed);
    const once = typed.length > 4 ? withoutOneLetter(typed) : [];
    // Nothing else looks like "subdirectories", however badly it is typed.
    const twice = /^(?:sub)?d.*r.*[yse]$/.test(typed) && typed.length >= 9 ? once.flatMap(withoutOneLetter) : [];
    return [typed, ...once, ...twice]
      .map((variant) => this.byVariant.get(variant))
      .find((word) => word?.[0] === typed[0]);
  }
}
