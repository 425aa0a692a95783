import { NEAR_MISSES } from './near-misses';

/** Words of this length or more are repaired, along with the short ones that requests are full of. */
const LONG = 7;
const SHORT = new Set(
  `files folder search system normal larger bigger hours which whose their hidden empty belong string under errors
   delete remove levels named within except entire called locate print ending starts begins owned group older
   newer weeks months bytes ignore suffix prefix edited output whole other inside below beneath having exclude
   match names where there those these under every about their execute write sticky depth lines minute owner start
   display listing searches suppress suppressing discard discarding messages printing residing located details
   following present results command information delimiter`.split(/\s+/),
);
/** Words too short to repair by rule, each followed by its slips. */
const SLIPS = new Map(
  `with wih wit wth wiht whit witth, the teh hte tha thte tthe, find fid fnd fidn finf findd fnid,
   file fie fiel fle fil flie filee, that tat taht tht thta, and adn nad, all al alll, have hae hve hav hvae ahve haev, been bene,
   for fro, from fom, list lis lsit lits, show shw shwo, name nme nam nmae naem, size siz sze szie siez, days dys dyas dasy, last lat lsat,
   than tham thna thn, user uesr, tree tre treee, more mroe, less les, only ony olny`
    .split(/,\s+/)
    .flatMap((entry) => {
      const [word = '', ...slips] = entry.split(' ');
      return slips.map((slip) => [slip, word] as const);
    }),
);

const UNMISTAKABLE = 'subdirectories subdirectory directories directory permissions permission extension'.split(' ');
const RUN_TOGETHER =
  /^(?:(in|of|all|for|with|and|from|under|find)the|(more|less|larger|bigger|greater|smaller|older|newer)(than))$/;

const withoutOneLetter = (word: string): string[] =>
  word.split('').map((_, at) => word.slice(0, at) + word.slice(at + 1));

/** A letter typed twice, or two in the wrong order: unlike other slips, these seldom make another word. */
const fumblesOf = (word: string): string[] =>
  word
    .split('')
    .flatMap((letter, at) => [
      word.slice(0, at) + letter + word.slice(at),
      ...(at > 1 ? [word.slice(0, at - 1) + letter + word.charAt(at - 1) + word.slice(at + 1)] : []),
    ]);

/** Repairs a word in which one letter is missing, extra, wrong or out of place. */
export class Speller {
  private readonly byVariant = new Map<string, string>();
  private readonly byFumble = new Map<string, string>();
  private readonly byTwoSlips = new Map<string, string>();

  /** `conditions` are repaired more boldly than `words`, a false repair to which would lose a word unseen. */
  constructor(conditions: Iterable<string>, words: Iterable<string>) {
    const repairable = [
      ...SHORT,
      ...[...conditions].filter((word) => word.length >= LONG && /^[a-z]+$/.test(word)),
    ].filter((word) => word !== 'directly');
    for (const word of repairable.toReversed())
      for (const variant of withoutOneLetter(word)) this.byVariant.set(variant, word);
    for (const word of repairable) this.byVariant.set(word, word);
    for (const word of words)
      for (const slip of /^[a-z]{4,}$/.test(word) ? fumblesOf(word) : []) this.byFumble.set(slip, word);
    // Nothing else looks like these, however badly they are typed.
    for (const word of UNMISTAKABLE)
      for (const variant of withoutOneLetter(word).flatMap(withoutOneLetter)) this.byTwoSlips.set(variant, word);
  }

  corrected(typed: string): string | undefined {
    if (SLIPS.has(typed) || !/^[a-z]{4,18}$/.test(typed) || NEAR_MISSES.has(typed)) return SLIPS.get(typed);
    const once = typed.length > 4 ? withoutOneLetter(typed) : [];
    const twice = typed.length >= 8 && /^[dspe]/.test(typed) ? once.flatMap(withoutOneLetter) : [];
    return (
      [
        this.byFumble.get(typed),
        ...[typed, ...once].map((variant) => this.byVariant.get(variant)),
        ...[typed, ...once, ...twice].map((variant) => this.byTwoSlips.get(variant)),
      ].find((word) => word?.[0] === typed[0]) ?? RUN_TOGETHER.exec(typed)?.slice(1).filter(Boolean).join(' ')
    );
  }
}
