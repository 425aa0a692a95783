const TOKEN =
  /\\[pPxuUb]\{[^}]*\}|\\[pP].|\\x..|\\u....|\\U.{8}|\\.|\[\^?\]?(?:\\.|[^\\[\]])*\]|\((?:\?:|\?P?<[^>]*>)?|[*+?]\??|\{[^}]*\}\??|./gsu;
const QUANTIFIER = /^[*+?{]/;
const LITERAL = /^(?:[^\\.^$()|[\]*+?{}]|\\[^\w<>])$/u;
/** Flags change what the rest means. */
const FLAGS = /\(\?(?!:|P?<)/;
const MOST_ALTERNATIVES = 32;
/** A shorter one is in most lines, and saves nothing. */
const FEWEST_BYTES = 3;

type Literals = string[] | undefined;

const weightOf = (literals: Literals): number =>
  literals ? Math.min(...literals.map((each) => Buffer.byteLength(each))) : 0;

/** Takes tokens up to the end of the pattern or of its group. */
function takeAlternatives(tokens: string[]): Literals {
  const branches = [takeSequence(tokens)];
  while (tokens.shift() === '|') branches.push(takeSequence(tokens));
  const literals = branches.flatMap((branch) => branch ?? []);
  return branches.includes(undefined) || literals.length > MOST_ALTERNATIVES ? undefined : literals;
}

function takeSequence(tokens: string[]): Literals {
  let best: Literals;
  let run = '';
  const offer = (literals: Literals): void => void (weightOf(literals) > weightOf(best) && (best = literals));
  while (tokens.length && tokens[0] !== '|' && tokens[0] !== ')') {
    const token = tokens.shift()!;
    const group = token.startsWith('(') ? takeAlternatives(tokens) : undefined;
    const quantifiers: string[] = [];
    while (QUANTIFIER.test(tokens[0] ?? '')) quantifiers.push(tokens.shift()!);
    const isRequired = quantifiers.every((quantifier) => /^(\+|\{[1-9])/.test(quantifier));
    const isLiteral = LITERAL.test(token) && isRequired;
    if (isLiteral) run += token.replace(/^\\/, '');
    if (isLiteral && quantifiers.length === 0) continue;
    offer([run]);
    run = '';
    if (isRequired) offer(group);
  }
  offer([run]);
  return best;
}

/** Texts of which every match of a valid ripgrep regex holds one; undefined when that is not plain to see. */
export function requiredLiterals(pattern: string): Literals {
  if (FLAGS.test(pattern)) return undefined;
  const tokens: string[] = pattern.match(TOKEN) ?? [];
  // What is left of a class inside a class, and a bracket that closes a group of ripgrep's own.
  let depth = 0;
  const isUnclear = (token: string): boolean =>
    token === '[' || (depth += Number(token[0] === '(') - Number(token === ')')) < 0;
  if (tokens.some(isUnclear)) return undefined;
  const literals = takeAlternatives(tokens);
  return weightOf(literals) >= FEWEST_BYTES ? literals : undefined;
}
