import { isAscii } from '../../paths/byte-path';
import { characterInBytes } from './needles';
import { isLiteral, isQuantifier, regexTokens } from './regex-tokens';

/** One character beyond ASCII, in any encoding, or a few stray bytes. */
const ANY_WIDE_CHARACTER = String.raw`[\x80-\xff].{0,3}`;
const LINE_START = String.raw`(?:^(?:\xef\xbb\xbf)?\x00*|\r)`;
const LINE_END = String.raw`(?:\r|$)`;

function widen(token: string): string {
  if (isLiteral(token)) return isAscii(token) ? token : characterInBytes(token);
  if (isQuantifier(token) || /^[()|]/.test(token)) return token;
  if (token === '^' || token === '\\A') return LINE_START;
  if (token === '$' || token === '\\z') return LINE_END;
  return /^\\[bB<>]/.test(token) ? '(?:)' : `(?:(?u:${token})|${ANY_WIDE_CHARACTER})`;
}

/** A regex over stored bytes that matches every line which `pattern` matches once decoded, and few others. */
export function bytewiseRegex(pattern: string): string | undefined {
  return regexTokens(pattern)?.map(widen).join('');
}
