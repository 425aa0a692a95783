const TOKEN =
  /\\[pPxuUb]\{[^}]*\}|\\[pP].|\\x..|\\u....|\\U.{8}|\\.|\[\^?\]?(?:\\.|[^\\[\]])*\]|\((?:\?-?i[:)]|\?:|\?P?<[^>]*>)?|[*+?]\??|\{[^}]*\}\??|./gsu;

export const isQuantifier = (token = ''): boolean => /^[*+?{]/.test(token);
export const isLiteral = (token: string): boolean => /^(?:[^\\.^$()|[\]*+?{}]|\\[^\w<>])$/u.test(token);
export const isCaseFlag = (token: string): boolean => /^\(\?-?i/.test(token);

/**
 * Splits a regex that ripgrep has accepted. Undefined for what is not read here: flags other than `i`, a class
 * inside a class, and a bracket that closes a group of ripgrep's own.
 */
export function regexTokens(pattern: string): string[] | undefined {
  const tokens: string[] = pattern.match(TOKEN) ?? [];
  let depth = 0;
  const isUnclear = (token: string, index: number): boolean => {
    depth += Number(token[0] === '(') - Number(token === ')' || (isCaseFlag(token) && token.endsWith(')')));
    return depth < 0 || token === '[' || (token === '(' && isQuantifier(tokens[index + 1]));
  };
  return tokens.some(isUnclear) ? undefined : tokens;
}
