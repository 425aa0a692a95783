import type { HostContent } from '@fleetfind/contracts';
import { isAscii, isUtf8 } from 'node:buffer';
import { decode, encodingOf, mayBeGb18030 } from '../reading/encodings';
import type { TextTraits } from '../reading/file-head';
import type { Block } from '../reading/line-blocks';
import { bodyOf, type Range } from '../reading/shown-text';
import { bytewiseRegex } from './bytewise-regex';
import { LiteralTest, RegexTest, type LineTest } from './line-test';
import { Needles } from './needles';
import { requiredLiterals } from './required-literals';

/** Stands where a piece was cut from its line, so that anchors do not match there. */
const CUT_MARK = '\x02';
/** Decoding more lines of a block costs more than having ripgrep read all of it. */
const MOST_ASKED_SINGLY = 100;

/** A line of a block, from `start` to just after its newline. */
export interface FoundLine {
  start: number;
  end: number;
  text?: string;
}

/** What one piece of an overlong line says about the whole. */
export interface PieceVerdict {
  text: string;
  matches: boolean;
  excludes: boolean;
  /** A regex could match across pieces. */
  isDoubtful: boolean;
}

function lineAround(bytesText: string, at: number): FoundLine {
  const start = at === 0 ? 0 : bytesText.lastIndexOf('\n', at - 1) + 1;
  return { start, end: bytesText.indexOf('\n', at) + 1 || bytesText.length };
}

/** Decides which lines match a query's `content`. Without one, every line does. */
export class Matcher {
  /** Absent when any line could match. */
  readonly needles: Needles | undefined;
  /** For ripgrep over stored bytes: it matches at least the lines that match. */
  readonly bytewise: string | undefined;
  private readonly pattern: LineTest | undefined;
  private readonly without: LineTest | undefined;

  private constructor(content: HostContent | undefined, caseSensitive: boolean, signal: AbortSignal) {
    const testFor = (pattern: string | undefined): LineTest | undefined => {
      if (pattern === undefined) return undefined;
      return content?.regex ? new RegexTest(pattern, caseSensitive, signal) : new LiteralTest(pattern, caseSensitive);
    };
    this.pattern = testFor(content?.pattern);
    this.without = testFor(content?.without);
    const literals = content && (content.regex ? requiredLiterals(content.pattern) : [content.pattern]);
    this.needles = literals && new Needles(literals, caseSensitive);
    const bytewise = content?.regex ? bytewiseRegex(content.pattern) : this.needles?.source;
    this.bytewise = bytewise && content?.regex && !caseSensitive ? `(?i)${bytewise}` : bytewise;
  }

  /** Rejects with `bad-query` for a regex that ripgrep refuses. The caller closes it. */
  static async compile(
    content: HostContent | undefined,
    caseSensitive: boolean,
    signal: AbortSignal,
  ): Promise<Matcher> {
    const matcher = new Matcher(content, caseSensitive, signal);
    const regexes = [matcher.pattern, matcher.without].filter((test) => test instanceof RegexTest);
    try {
      await Promise.all(regexes.map((regex) => regex.findLines(Buffer.alloc(0))));
    } catch (error) {
      matcher.close();
      throw error;
    }
    return matcher;
  }

  async findLines({ bytes, withheld }: Block, bytesText: string, traits: TextTraits): Promise<FoundLine[]> {
    const { pattern, without, needles } = this;
    const textsOf = (some: FoundLine[]): string[] => some.map((line) => this.textOf(bytes, line, traits));
    const keep = async (some: FoundLine[], test: LineTest, wanted: boolean): Promise<FoundLine[]> => {
      const passed = await test.test(textsOf(some));
      return some.filter((_, index) => passed[index] === wanted);
    };
    let lines = needles && this.linesWithNeedles(bytes, bytesText);
    const asksAboutAll = !lines || (lines.length > MOST_ASKED_SINGLY && needles?.areAscii);
    if (pattern instanceof RegexTest && asksAboutAll && readsAsItIs(bytes, traits)) {
      lines = (await pattern.findLines(bytes)).map((offset) => lineAround(bytesText, offset));
    } else {
      lines ??= this.linesWithNeedles(bytes, bytesText);
      const isSure = pattern instanceof LiteralTest && needles?.areAscii;
      if (pattern && !isSure && lines.length) lines = await keep(lines, pattern, true);
    }
    if (withheld) lines = lines.filter(({ start }) => !withheld.has(start));
    return without && lines.length ? keep(lines, without, false) : lines;
  }

  async judgePiece({ bytes, piece }: Block, bytesText: string, traits: TextTraits): Promise<PieceVerdict> {
    const mayMatch = !this.needles || this.needles.findInBytes(bytes, bytesText, 0) >= 0;
    const text = mayMatch || this.without ? this.textOf(bytes, { start: 0, end: bytes.length }, traits) : '';
    const passes = async (test: LineTest): Promise<boolean> =>
      (await test.test([(piece === 'first' ? '' : CUT_MARK) + text + (piece === 'last' ? '' : CUT_MARK)]))[0]!;
    return {
      text,
      matches: mayMatch && (!this.pattern || (await passes(this.pattern))),
      excludes: this.without !== undefined && (await passes(this.without)),
      isDoubtful: mayMatch && this.pattern instanceof RegexTest,
    };
  }

  ranges(texts: string[]): Promise<Range[][]> {
    return this.pattern?.ranges(texts) ?? Promise.resolve(texts.map(() => []));
  }

  /** Where a line's usual reading hides what its bytes hold, as after one stray byte, the other one is taken. */
  textOf(bytes: Buffer, line: FoundLine, traits: TextTraits): string {
    if (line.text !== undefined) return line.text;
    const { needles } = this;
    const body = bodyOf(bytes.subarray(line.start, line.end));
    const encoding = encodingOf(body, traits.isUtf8);
    line.text = decode(body, encoding);
    if (!needles || isAscii(body) || needles.occurIn(line.text)) return line.text;
    if (encoding === 'utf8' && !(needles.areDistinctive && mayBeGb18030(body))) return line.text;
    const other = decode(body, encoding === 'utf8' ? 'gb18030' : 'utf8');
    if (needles.occurIn(other)) line.text = other;
    return line.text;
  }

  close(): void {
    this.pattern?.close();
    this.without?.close();
  }

  private linesWithNeedles(bytes: Buffer, bytesText: string): FoundLine[] {
    const lines: FoundLine[] = [];
    for (let from = 0; from < bytesText.length; from = lines.at(-1)!.end) {
      const at = this.needles?.findInBytes(bytes, bytesText, from) ?? from;
      if (at < 0) break;
      lines.push(lineAround(bytesText, at));
    }
    return lines;
  }
}

function readsAsItIs(bytes: Buffer, traits: TextTraits): boolean {
  return !bytes.includes(0) && (isAscii(bytes) || (traits.isUtf8 && isUtf8(bytes)));
}
