/** Only these are repaired: each is common in requests, and few other words lie one slip away. */
const REPAIRABLE = `
  directory directories subdirectory subdirectories folder folders subfolders current search searches display
  regular normal files filename filenames filesystem system entire recursively recursive modified changed
  permission permissions extension extensions starting ending beginning containing contains contain excluding
  ignoring except insensitive sensitive larger bigger smaller greater largest biggest smallest minutes hours
  between which whose their symbolic hidden empty belong belongs belonging writable readable executable
  megabytes kilobytes gigabytes pattern matching string under present listing errors yesterday delete remove
  maximum levels exactly including without named within`
  .trim()
  .split(/\s+/);

/** Real words that happen to lie one slip from a repairable one. */
const REAL = new Set(
  `filed filer fills fines fires fails flies filter filters holder fodder houses hosts yours strong spring sting staring
   stating sorting starring patching marching modifier changer charged chanced remote removed deleted expect
   excerpt witch whole those these there hinder loader logger lager longer ledger digger display currency
   ending mending enduring prevent preset parent pretend labels relative names nailed lasting linking
   unread errands formal sister smelled`.split(/\s+/),
);

const withoutOneLetter = (word: string): string[] => [...word].map((_, at) => word.slice(0, at) + word.slice(at + 1));

const byVariant = new Map<string, string>();
for (const word of REPAIRABLE) {
  for (const variant of withoutOneLetter(word)) if (!byVariant.has(variant)) byVariant.set(variant, word);
}
for (const word of REPAIRABLE) byVariant.set(word, word);

/** The word that was meant, when one letter is missing, extra, wrong or out of place. */
export function corrected(typed: string): string | undefined {
  if (!/^[a-z]{5,16}$/.test(typed) || REAL.has(typed)) return undefined;
  for (const variant of [typed, ...withoutOneLetter(typed)]) {
    const word = byVariant.get(variant);
    if (word?.[0] === typed[0]) return word;
  }
  return undefined;
}
