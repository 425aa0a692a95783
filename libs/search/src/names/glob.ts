import { isUtf8 } from 'node:buffer';
import { toBuffer, type BytePath } from '../paths/byte-path';
import { ANY_RUN, ESCAPED_BYTES, foldCase, parseGlob, type Token } from './glob-tokens';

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

const LONGEST_CHARACTER = 4;
const NO_LIMIT = 2 ** 29;
const NOT_ASCII = 0x80;
const CASE_BIT = 0x20;
/** U+0130 and U+212A are the only characters beyond ASCII whose lower case is ASCII. */
export const FOLDS_TO_ASCII = /\xc4\xb0|\xe2\x84\xaa/;

function asciiOf(token: Token | undefined): number {
  return typeof token === 'number' && token !== ANY_RUN ? Math.min(token, NOT_ASCII) : NOT_ASCII;
}

/** True only if both are ASCII and no change of case could make them equal. */
function differs(wanted: number, byte: number): boolean {
  return (wanted | byte) < NOT_ASCII && (wanted | CASE_BIT) !== (byte | CASE_BIT);
}

function endsWith(bytes: BytePath, end: number, suffix: number[]): boolean {
  const start = end - suffix.length;
  for (let at = 0; at < suffix.length; at++) if (bytes.charCodeAt(start + at) !== suffix[at]) return false;
  return true;
}

let scratch = new Uint16Array(256);

/** A pattern for one name, as `find -name` and `-iname` read it in a UTF-8 locale. */
export class Glob {
  readonly tokens: Token[];
  /** As in glibc, a name that is not UTF-8 is compared byte by byte. */
  private readonly byteTokens: Token[];
  /** What rules out most names at a glance: their length in bytes, and their first and last byte. */
  private readonly shortest: number;
  private readonly longest: number;
  private readonly first: number;
  private readonly last: number;
  /** Of `*` and characters whose every case is ASCII or that have none, so that most names need no decoding. */
  private readonly isPlain: boolean;
  /** Of a pattern such as `*.log`: the ASCII ending that proves a match. */
  private readonly suffix: number[] | undefined;

  constructor(
    pattern: string,
    readonly caseSensitive: boolean,
  ) {
    this.tokens = parseGlob(codePointsOf(pattern), !caseSensitive);
    this.byteTokens = parseGlob(Array.from(Buffer.from(pattern), escapeByte), !caseSensitive);
    this.shortest = this.tokens.filter((token) => token !== ANY_RUN).length;
    this.longest = this.tokens.includes(ANY_RUN) ? NO_LIMIT : this.byteTokens.length * LONGEST_CHARACTER;
    this.first = asciiOf(this.tokens[0]);
    this.last = asciiOf(this.tokens.at(-1));
    this.isPlain = this.tokens.every(
      (token) => token === ANY_RUN || (typeof token === 'number' && !this.hasOtherForms(token)),
    );
    const ending = this.tokens.slice(1).map(asciiOf);
    this.suffix = this.tokens[0] === ANY_RUN && !ending.includes(NOT_ASCII) ? ending : undefined;
  }

  /** Whether a character of the pattern also matches other bytes than its own, ASCII case aside. */
  hasOtherForms(character: number): boolean {
    return !this.caseSensitive && character >= NOT_ASCII && /\p{Cased}/u.test(String.fromCodePoint(character));
  }

  /** Tests the name between `start` and `end`. */
  matches(bytes: BytePath, start = 0, end = bytes.length): boolean {
    const length = end - start;
    if (length < this.shortest || length > this.longest) return false;
    if (differs(this.first, bytes.charCodeAt(start)) || differs(this.last, bytes.charCodeAt(end - 1))) return false;
    if (this.suffix !== undefined && endsWith(bytes, end, this.suffix)) return true;
    if (length > scratch.length) scratch = new Uint16Array(length);
    let bits = 0;
    for (let at = 0; at < length; at++) bits |= scratch[at] = escapeByte(bytes.charCodeAt(start + at));
    const name = bits < NOT_ASCII ? '' : bytes.slice(start, end);
    const buffer = name && (!this.isPlain || FOLDS_TO_ASCII.test(name)) ? toBuffer(name) : undefined;
    if (!buffer || !isUtf8(buffer)) return matchTokens(this.byteTokens, scratch, length, !this.caseSensitive);
    const characters = codePointsOf(buffer.toString());
    return matchTokens(this.tokens, characters, characters.length, !this.caseSensitive);
  }
}

/** High bytes become lone surrogates, which have no case and belong to no class. */
function escapeByte(byte: number): number {
  return byte < NOT_ASCII ? byte : ESCAPED_BYTES + byte;
}
