import type { Range } from '../reading/shown-text';
import { Needles } from './needles';
import { RegexProcess } from './regex-process';

const MOST_RANGES = 100;

/** Tests decoded lines against one pattern. */
export interface LineTest {
  test(lines: string[]): Promise<boolean[]>;
  ranges(lines: string[]): Promise<Range[][]>;
  close(): void;
}

export class LiteralTest implements LineTest {
  readonly needles: Needles;

  constructor(literal: string, caseSensitive: boolean) {
    this.needles = new Needles([literal], caseSensitive);
  }

  test(lines: string[]): Promise<boolean[]> {
    return Promise.resolve(lines.map((line) => this.needles.occurIn(line)));
  }

  ranges(lines: string[]): Promise<Range[][]> {
    const rangesIn = (line: string): Range[] => {
      const ranges: Range[] = [];
      for (const { index, 0: text } of line.matchAll(this.needles.inText)) {
        if (ranges.push([index, index + text.length]) === MOST_RANGES) break;
      }
      return ranges;
    };
    return Promise.resolve(lines.map(rangesIn));
  }

  close(): void {}
}

export class RegexTest implements LineTest {
  private readonly lineFinder: RegexProcess;
  private matchFinder: RegexProcess | undefined;

  constructor(
    private readonly pattern: string,
    private readonly caseSensitive: boolean,
    private readonly signal: AbortSignal,
  ) {
    this.lineFinder = new RegexProcess(pattern, caseSensitive, 'lines', signal);
  }

  /** The offsets of the matching lines in UTF-8 text. Rejects with `bad-query` if the pattern is at fault. */
  async findLines(text: Buffer): Promise<number[]> {
    const offsets: number[] = [];
    await this.lineFinder.ask(text, (offset) => offsets.push(offset));
    return offsets;
  }

  async test(lines: string[]): Promise<boolean[]> {
    const passed = lines.map(() => false);
    await askAbout(lines, this.lineFinder, (index) => (passed[index] = true));
    return passed;
  }

  async ranges(lines: string[]): Promise<Range[][]> {
    this.matchFinder ??= new RegexProcess(this.pattern, this.caseSensitive, 'matches', this.signal);
    const ranges = lines.map((): Range[] => []);
    let last = { index: -1, offset: 0, units: 0 };
    await askAbout(lines, this.matchFinder, (index, text, lineStart, offset, length) => {
      if (length === 0 || ranges[index]!.length === MOST_RANGES) return;
      if (last.index !== index) last = { index, offset: lineStart, units: 0 };
      const from = last.units + text.toString('utf8', last.offset, offset).length;
      last = { index, offset: offset + length, units: from + text.toString('utf8', offset, offset + length).length };
      ranges[index]!.push([from, last.units]);
    });
    return ranges;
  }

  close(): void {
    this.lineFinder.close();
    this.matchFinder?.close();
  }
}

type FoundInLine = (index: number, text: Buffer, lineStart: number, offset: number, length: number) => void;

async function askAbout(lines: string[], ripgrep: RegexProcess, found: FoundInLine): Promise<void> {
  if (lines.length === 0) return;
  const text = Buffer.from(`${lines.join('\n')}\n`);
  let [index, lineStart, next] = [-1, 0, 0];
  await ripgrep.ask(text, (offset, length) => {
    while (offset >= next) [index, lineStart, next] = [index + 1, next, text.indexOf('\n', next) + 1];
    found(index, text, lineStart, offset, length);
  });
}
