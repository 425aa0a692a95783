import { escapeRegex } from '../line-patterns';
import { Refusal } from '../meaning';

export type Dialect = 'basic' | 'extended' | 'perl' | 'rust' | 'fixed';

const POSIX_PIECE = /\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\.|[^]/gu;
const SWAPPED_IN_BASIC = '+?|(){}';

/** In POSIX brackets a backslash, `[`, `&` and `~` are ordinary characters. */
function bracket(piece: string): string {
  return `[${piece.slice(1, -1).replace(/\[:\w+:\]|[\\[\]&~]/g, (inner) => (inner.length > 1 ? inner : `\\${inner}`))}]`;
}

function fromPosix(pattern: string, isBasic: boolean): string {
  const pieces = pattern.match(POSIX_PIECE) ?? [];
  const operator = (character: string): string => (isBasic ? `\\${character}` : character);
  return pieces
    .map((piece, index) => {
      const opens = [undefined, operator('('), operator('|')].includes(pieces[index - 1]);
      const closes = [undefined, operator(')'), operator('|')].includes(pieces[index + 1]);
      if (piece.length > 2 && piece.startsWith('[')) return bracket(piece);
      if (piece.length > 1 && piece.startsWith('\\')) {
        const character = piece.slice(1);
        if (/[1-9`']/.test(character)) throw new Refusal('inexpressible', piece);
        if (isBasic && SWAPPED_IN_BASIC.includes(character)) return character;
        return /[wWsSbB<>]/.test(character) ? piece : escapeRegex(character);
      }
      if (piece === '*' && (opens || (pieces[index - 1] === '^' && index === 1))) {
        if (!isBasic) throw new Refusal('inexpressible', pattern);
        return '\\*';
      }
      if (!isBasic) return piece;
      const isLiteral = SWAPPED_IN_BASIC.includes(piece) || (piece === '^' && !opens) || (piece === '$' && !closes);
      return isLiteral ? `\\${piece}` : piece;
    })
    .join('');
}

/** The same pattern in the syntax of the search engine, which is ripgrep's. */
export function toEngineRegex(pattern: string, dialect: Dialect): string {
  if (dialect === 'fixed') return escapeRegex(pattern);
  if (dialect === 'basic' || dialect === 'extended') return fromPosix(pattern, dialect === 'basic');
  const beyond = /\(\?(?:<?[=!]|>)|(?<!\\)\\[1-9KGQRZhk]|(?<!\\)[*+?]\+/.exec(pattern);
  if (dialect === 'perl' && beyond) throw new Refusal('inexpressible', beyond[0]);
  return pattern;
}
