import { isUtf8 } from 'node:buffer';
import { isAscii, toBuffer, toBytePath, type BytePath } from '../paths/byte-path';
import { ANY_RUN, foldCase, parseGlob, type Token } from './glob-tokens';

const codePointsOf = (text: string): number[] => Array.from(text, (character) => character.codePointAt(0)!);

/** Remembers only the last `*`, so the work is at most the product of the two lengths. */
function matchTokens(tokens: Token[], name: ArrayLike<number>, length: number, fold: boolean): boolean {
  let next = 0;
  let afterRun = -1;
  let runEnd = 0;
  for (let at = 0; at < length;) {
    const token = tokens[next];
    const character = name[at]!;
    if (token === ANY_RUN) {
      afterRun = ++next;
      if (next === tokens.length) return true;
      runEnd = at;
    } else if (typeof token === 'number' ? token === (fold ? foldCase(character) : character) : token?.(character)) {
      next++;
      at++;
    } else if (afterRun < 0) {
      return false;
    } else {
      next = afterRun;
      at = ++runEnd;
    }
  }
  return next === tokens.length || (tokens[next] === ANY_RUN && next + 1 === tokens.length);
}

let scratch = new Uint8Array(256);

/** A pattern for one name, as `find -name` and `-iname` read it in a UTF-8 locale. */
export class Glob {
  readonly tokens: Token[];
  /** As in glibc, a name that is not UTF-8 is compared byte by byte. */
  private readonly byteTokens: Token[];

  constructor(
    pattern: string,
    readonly caseSensitive: boolean,
  ) {
    this.tokens = parseGlob(codePointsOf(pattern), !caseSensitive);
    this.byteTokens = parseGlob(Array.from(toBytePath(pattern), escapeByte), !caseSensitive);
  }

  /** Tests the name between `start` and `end`. */
  matches(bytes: BytePath, start = 0, end = bytes.length): boolean {
    const length = end - start;
    if (length > scratch.length) scratch = new Uint8Array(length);
    let bits = 0;
    for (let at = 0; at < length; at++) bits |= scratch[at] = bytes.charCodeAt(start + at);
    if (bits < 0x80) return matchTokens(this.tokens, scratch, length, !this.caseSensitive);
    const name = bytes.slice(start, end);
    const buffer = toBuffer(name);
    const valid = isUtf8(buffer);
    const characters = valid ? codePointsOf(buffer.toString()) : Array.from(name, escapeByte);
    return matchTokens(valid ? this.tokens : this.byteTokens, characters, characters.length, !this.caseSensitive);
  }
}

/** High bytes become lone surrogates, which have no case and belong to no class. */
function escapeByte(byte: string): number {
  return byte.charCodeAt(0) + (isAscii(byte) ? 0 : 0xdc00);
}
