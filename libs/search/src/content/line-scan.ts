import type { HostContent, Match } from '@fleetfind/contracts';
import type { FoundLine, Matcher } from './matching/matcher';
import { countNewlines, NEWLINE, type Block } from './reading/line-blocks';
import { bodyOf, excerptOf, showLine } from './reading/shown-text';
import type { TextFile } from './reading/text-file';
import { timestampOf } from './timestamps';

export interface ScanOptions extends Pick<HostContent, 'context' | 'count' | 'since' | 'until'> {
  /** How many matches are built. */
  maxLines: number;
  /** Takes each in order, once its context is whole. */
  deliver(match: Match): void | Promise<void>;
}

interface LongLine {
  start: Buffer;
  matched?: string;
  isExcluded?: boolean;
  isDoubtful?: boolean;
}

const LONG_LINE_START_BYTES = 16 * 1024;
/** Context can make a match large, so few are built at a time. */
const BUILT_AT_ONCE = 64;

function* linesBefore(bytes: Buffer, from: number, floor = 0): Generator<Buffer> {
  for (let end = from; end > floor;) {
    const start = end < 2 ? 0 : bytes.lastIndexOf(NEWLINE, end - 2) + 1;
    yield bytes.subarray(start, end);
    end = start;
  }
}

/** Turns one file's blocks, given in order, into matches with their numbers, context and times. */
export class LineScan {
  /** Matching lines inside the time window. */
  count = 0;
  /** A matching line had no time to test. */
  hasUntimedMatch = false;
  /** A regex may match an overlong line in a way that its pieces do not show. */
  hasDoubtfulLine = false;
  /** Lines of a private key were left out. */
  hasWithheld = false;
  /** The number of the next block's first line. */
  line = 1;
  private previous: string[] = [];
  private awaiting: Match[] = [];
  private entryTime: number | undefined;
  private longLine: LongLine | undefined;
  private isInKey = false;
  private readonly hasWindow: boolean;
  private startsWithTime: boolean | undefined;

  constructor(
    private readonly matcher: Matcher,
    public text: TextFile,
    readonly options: ScanOptions,
  ) {
    this.hasWindow = options.since !== undefined || options.until !== undefined;
  }

  /** Nothing further in the file can change the answer. */
  get isDone(): boolean {
    return !this.options.count && this.count > this.options.maxLines && this.awaiting.length === 0;
  }

  get isMidway(): boolean {
    return this.awaiting.length > 0 || this.longLine !== undefined || this.isInKey;
  }

  /** Whether a line without a time belongs to the entry above it, as in a log. */
  get tracksEntries(): boolean {
    this.startsWithTime ??= this.timeOf(Buffer.from(this.text.traits.firstLine, 'latin1')) !== undefined;
    return this.hasWindow || this.startsWithTime;
  }

  timeOf(line: Buffer): number | undefined {
    return timestampOf(bodyOf(line), this.text.file.stats.mtimeMs);
  }

  /** The next block starts at this line, not where the last one ended. */
  jumpTo(line: number): void {
    [this.line, this.previous, this.entryTime] = [line, [], undefined];
  }

  async feed(block: Block): Promise<void> {
    const bytesText = block.bytes.toString('latin1');
    this.hasWithheld ||= block.withheld !== undefined;
    this.isInKey = block.endsInKey === true;
    if (block.piece) return this.feedPiece(block, bytesText);
    const lines = await this.matcher.findLines(block, bytesText, this.text.traits);
    if (lines.length || this.options.context) await this.take(block, bytesText, lines);
    else this.pass(block.bytes, bytesText, 0, 0);
  }

  async finish(): Promise<void> {
    for (const match of this.awaiting.splice(0)) await this.options.deliver(match);
  }

  private async feedPiece(block: Block, bytesText: string): Promise<void> {
    const long = (this.longLine ??= { start: block.bytes.subarray(0, LONG_LINE_START_BYTES) });
    if (!long.isExcluded && !block.withheld) {
      const { text, matches, excludes, isDoubtful } = await this.matcher.judgePiece(block, bytesText, this.text.traits);
      if (matches) long.matched ??= text;
      long.isExcluded = excludes;
      long.isDoubtful ||= isDoubtful;
    }
    if (block.piece !== 'last') return;
    this.longLine = undefined;
    const { matched: text, isExcluded, isDoubtful } = long;
    if (text === undefined && isDoubtful && !isExcluded) this.hasDoubtfulLine = true;
    const bytes = Buffer.concat([long.start, Buffer.of(NEWLINE)]);
    const lines = text === undefined || isExcluded ? [] : [{ start: 0, end: bytes.length, text }];
    await this.take({ ...block, bytes }, bytes.toString('latin1'), lines);
  }

  private async take(block: Block, bytesText: string, lines: FoundLine[]): Promise<void> {
    const { bytes } = block;
    const { context = 0, maxLines, since = -Infinity, until = Infinity } = this.options;
    for (const { after } of this.awaiting) after!.push(...this.linesAfter(bytes, 0, context - after!.length));
    await this.deliverWhole();
    const shown: [FoundLine, number | undefined][] = [];
    let timedTo = 0;
    for (const line of lines) {
      if (this.hasWindow || this.count < maxLines) {
        if (!this.tracksEntries) [this.entryTime, timedTo] = [undefined, line.start];
        this.findEntry(bytes, line.end, timedTo);
        timedTo = line.end;
      }
      const time = this.entryTime;
      if (this.hasWindow && time === undefined) this.hasUntimedMatch = true;
      else if (this.hasWindow && (time! < since || time! >= until)) continue;
      else if (this.count++ < maxLines) shown.push([line, time]);
    }
    let countedTo = 0;
    for (let from = 0; from < shown.length; from += BUILT_AT_ONCE) {
      const some = shown.slice(from, from + BUILT_AT_ONCE);
      const texts = some.map(([line]) => this.matcher.textOf(bytes, line, this.text.traits));
      const ranges = await this.matcher.ranges(texts);
      for (const [index, [{ start, end }, time]] of some.entries()) {
        this.line += countNewlines(bytesText, countedTo, start);
        countedTo = start;
        const match: Match = {
          line: this.line,
          ...excerptOf(texts[index]!, ranges[index]!, this.text.traits.isBinary),
        };
        if (block.piece) match.cut = true;
        if (context) [match.before, match.after] = [this.linesUpTo(bytes, start), this.linesAfter(bytes, end, context)];
        if (this.text.traits.isSeekable) match.offset = block.offset + start;
        if (time !== undefined) match.time = new Date(time).toISOString();
        this.awaiting.push(match);
      }
      await this.deliverWhole();
    }
    if (context && this.count < maxLines) this.previous = this.linesUpTo(bytes, bytes.length);
    this.pass(bytes, bytesText, countedTo, timedTo);
  }

  /** Carries the line number and the entry's time to the next block, while a later match may need them. */
  private pass(bytes: Buffer, bytesText: string, countedTo: number, timedTo: number): void {
    const showsMore = this.count < this.options.maxLines;
    if (showsMore) this.line += countNewlines(bytesText, countedTo, bytes.length);
    if (this.hasWindow || (showsMore && this.tracksEntries)) this.findEntry(bytes, bytes.length, timedTo);
  }

  private findEntry(bytes: Buffer, end: number, floor: number): void {
    for (const line of linesBefore(bytes, end, floor)) {
      const time = this.timeOf(line);
      if (time === undefined) continue;
      this.entryTime = time;
      return;
    }
  }

  private async deliverWhole(): Promise<void> {
    const { context = 0 } = this.options;
    while (this.awaiting[0] && (this.awaiting[0].after?.length ?? 0) === context) {
      await this.options.deliver(this.awaiting.shift()!);
    }
  }

  private linesUpTo(bytes: Buffer, end: number): string[] {
    const { context = 0 } = this.options;
    const lines: string[] = [];
    for (const line of linesBefore(bytes, end)) {
      if (lines.unshift(showLine(line, this.text.traits).text) === context) return lines;
    }
    return [...this.previous, ...lines].slice(-context);
  }

  private linesAfter(bytes: Buffer, from: number, most: number): string[] {
    const lines: string[] = [];
    for (let start = from; start < bytes.length && lines.length < most;) {
      const end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
      lines.push(showLine(bytes.subarray(start, end), this.text.traits).text);
      start = end;
    }
    return lines;
  }
}
