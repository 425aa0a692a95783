import { isCaseFlag, isLiteral, isQuantifier, regexTokens } from './regex-tokens';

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
  const offer = (literals: Literals): void => {
    if (weightOf(literals) > weightOf(best)) best = literals;
  };
  while (tokens.length && tokens[0] !== '|' && tokens[0] !== ')') {
    const token = tokens.shift()!;
    const group = token.startsWith('(') ? takeAlternatives(tokens) : undefined;
    const quantifiers: string[] = [];
    while (isQuantifier(tokens[0])) quantifiers.push(tokens.shift()!);
    const isRequired = quantifiers.every((quantifier) => /^(\+|\{[1-9])/.test(quantifier));
    const extendsRun = isLiteral(token) && isRequired;
    if (extendsRun) run += token.replace(/^\\/, '');
    if (extendsRun && quantifiers.length === 0) continue;
    offer([run]);
    run = '';
    if (isRequired) offer(group);
  }
  offer([run]);
  return best;
}

/** Texts of which every match of a valid ripgrep regex holds one; undefined when that is not plain to see. */
export function requiredLiterals(pattern: string): Literals {
  const tokens = regexTokens(pattern);
  if (!tokens || tokens.some(isCaseFlag)) return undefined;
  const literals = takeAlternatives(tokens);
  return weightOf(literals) >= FEWEST_BYTES ? literals : undefined;
}
