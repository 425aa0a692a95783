/** A code point, ANY_RUN for `*`, or a test of one character. */
export type Token = number | ((character: number) => boolean);
export const ANY_RUN = -1;
export const ESCAPED_BYTES = 0xdc00;

const [STAR, QUESTION, BACKSLASH, OPEN, CLOSE, DASH, BANG, CARET, COLON] = Array.from('*?\\[]-!^:', (character) =>
  character.charCodeAt(0),
);

const CLASSES = new Map([
  ['alnum', /[\p{Alphabetic}\p{Nd}]/u],
  ['alpha', /\p{Alphabetic}/u],
  ['blank', /[\t\p{Zs}]/u],
  ['cntrl', /\p{Cc}/u],
  ['digit', /\d/],
  ['graph', /[^\s\p{Cc}\p{Cs}]/u],
  ['lower', /\p{Lowercase}/u],
  ['print', /[^\p{Cc}\p{Cs}]/u],
  ['punct', /[\p{P}\p{S}]/u],
  ['space', /\s/],
  ['upper', /\p{Uppercase}/u],
  ['xdigit', /[\da-f]/i],
]);
const LONGEST_CLASS = '[:xdigit:]'.length;

export function foldCase(character: number): number {
  if (character < 0x80) return character >= 65 && character <= 90 ? character + 32 : character;
  if (character >> 8 === ESCAPED_BYTES >> 8) return character;
  return String.fromCodePoint(character).toLowerCase().codePointAt(0)!;
}

interface Bracket {
  token: Token;
  end: number;
}

/** Reads `[...]` from just after its `[`. Without a `]`, the `[` is an ordinary character. */
function parseBracket(pattern: number[], start: number, fold: (character: number) => number): Bracket | undefined {
  const negated = pattern[start] === BANG || pattern[start] === CARET;
  const first = negated ? start + 1 : start;
  const ranges: [low: number, high: number][] = [];
  const classes: RegExp[] = [];
  let at = first;
  const take = (): number => fold(pattern[pattern[at] === BACKSLASH ? (at += 2) - 1 : at++] ?? 0);
  while (at === first || pattern[at] !== CLOSE) {
    if (at >= pattern.length) return undefined;
    const ahead = pattern[at] === OPEN && pattern[at + 1] === COLON ? pattern.slice(at, at + LONGEST_CLASS) : [];
    const [whole, name] = /^\[:([a-z]+):\]/.exec(String.fromCodePoint(...ahead)) ?? [];
    const named = CLASSES.get(name ?? '');
    if (whole && named) {
      classes.push(named);
      at += whole.length;
      continue;
    }
    const low = take();
    const isRange = pattern[at] === DASH && at + 1 < pattern.length && pattern[at + 1] !== CLOSE;
    if (isRange) at++;
    ranges.push([low, isRange ? take() : low]);
  }
  const token = (character: number): boolean => {
    const folded = fold(character);
    const listed =
      ranges.some(([low, high]) => low <= folded && folded <= high) ||
      classes.some((named) => named.test(String.fromCodePoint(character)));
    return listed !== negated;
  };
  return { token, end: at + 1 };
}

export function parseGlob(pattern: number[], ignoreCase: boolean): Token[] {
  const fold = ignoreCase ? foldCase : (character: number): number => character;
  const tokens: Token[] = [];
  for (let at = 0; at < pattern.length;) {
    const character = pattern[at++]!;
    const bracket = character === OPEN ? parseBracket(pattern, at, fold) : undefined;
    if (bracket) {
      tokens.push(bracket.token);
      at = bracket.end;
    } else if (character === STAR) {
      if (tokens.at(-1) !== ANY_RUN) tokens.push(ANY_RUN);
    } else if (character === QUESTION) {
      tokens.push(() => true);
    } else {
      tokens.push(fold(character === BACKSLASH && at < pattern.length ? pattern[at++]! : character));
    }
  }
  return tokens;
}
