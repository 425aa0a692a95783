import type { Hit, Match } from '@fleetfind/contracts';
import { setTimeout as delay } from 'node:timers/promises';
import { LONGEST_KEY_BYTES } from '../access/private-keys';
import { LineScan } from '../content/line-scan';
import { MatchBatch } from '../content/match-batch';
import type { Matcher } from '../content/matching/matcher';
import { converterFrom } from '../content/reading/encodings';
import { dataChunks, HEAD_BYTES } from '../content/reading/file-chunks';
import { countNewlines, NEWLINE, type Block } from '../content/reading/line-blocks';
import { LineReader } from '../content/reading/line-reader';
import { stepBack } from '../content/reading/step-back';
import type { TextFile } from '../content/reading/text-file';
import type { Candidate, SearchRun } from '../search-run';

/** What the followed files of one search share. */
export interface Following {
  run: SearchRun;
  matcher: Matcher;
  /** The hit that each path was first reported with. */
  reported: Map<string, Hit>;
}

const TAIL_BYTES = 1_024;
/** Lines wait this long for the earlier ones to be counted, and then go out as line 0. */
const COUNTING_PATIENCE_MS = 60;

async function countLinesBefore(text: TextFile, end: number): Promise<number> {
  const convert = text.encoding ? converterFrom(text.encoding) : undefined;
  let lines = 0;
  for await (const { bytes } of dataChunks(text.file, 0, end)) {
    lines += countNewlines((convert?.(bytes) ?? bytes).toString('latin1'), 0, Infinity);
  }
  return lines;
}

/** One open file, read on from where it last ended, under the name that it was found by. */
export class FollowedFile {
  changedMs = Date.now();
  /** The file's first bytes, now and before it was last truncated. A copy made by rotation starts with one. */
  signatures: [now: string, before: string] = ['', ''];
  private position = 0;
  /** How much was written before following began. */
  private oldBytes = 0;
  /** The bytes before `position`. If they change, the file was truncated and has grown again. */
  private tail: Buffer = Buffer.alloc(0);
  private lines: LineReader;
  private scan: LineScan;
  private earlier: { bytes: number; lines?: number; counting?: Promise<unknown> } = { bytes: 0, lines: 0 };
  private readonly batch = new MatchBatch();

  constructor(
    private readonly following: Following,
    readonly place: Candidate,
    public text: TextFile,
  ) {
    this.scan = new LineScan(following.matcher, text, { maxLines: Infinity, deliver: (match) => this.deliver(match) });
    this.lines = new LineReader(text, 0);
    this.adopt(text);
  }

  /** Passes over what the file holds, but for a line that is still being written and entries dated since `sinceMs`. */
  async skipOld(sinceMs?: number): Promise<void> {
    const { file, encoding } = this.text;
    const end = sinceMs === undefined || encoding ? file.stats.size : await this.firstEntrySince(sinceMs);
    const from = Math.max(0, end - LONGEST_KEY_BYTES);
    const bytes = await file.read(from, end - from);
    const lineStart = bytes.lastIndexOf(NEWLINE) + 1;
    const kept = encoding || (lineStart === 0 && from > 0) ? bytes.length : lineStart;
    this.oldBytes = end;
    if (from + kept === 0) return;
    this.position = from + kept;
    this.tail = Buffer.from(bytes.subarray(Math.max(0, kept - TAIL_BYTES), kept));
    this.lines = new LineReader(this.text, this.position);
    this.lines.recall(bytes.subarray(0, kept));
    this.earlier = { bytes: this.position };
  }

  /** Sends the lines written since the last call. */
  async catchUp(): Promise<void> {
    const { file } = this.text;
    const before = file.stats;
    const { size, mtimeMs } = await file.refresh();
    if (size === this.position && mtimeMs === before.mtimeMs) return;
    if (size !== before.size || mtimeMs !== before.mtimeMs) this.changedMs = Date.now();
    if (!(await file.read(this.position - this.tail.length, this.tail.length)).equals(this.tail)) await this.restart();
    // A file is only known to be a secret, or UTF-16, once enough of it is written.
    if (this.position < HEAD_BYTES) this.adopt(await this.text.reexamined());
    if (this.text.compression) return void (this.position = size);
    if (this.position === 0) this.lines = new LineReader(this.text, (this.position = this.text.start));
    for await (const chunk of dataChunks(file, this.position)) {
      const { bytes, offset } = chunk;
      const joined =
        offset === this.position && bytes.length < TAIL_BYTES ? [this.tail, bytes] : [bytes.subarray(-TAIL_BYTES)];
      this.tail = Buffer.concat(joined).subarray(-TAIL_BYTES);
      this.position = offset + bytes.length;
      await this.feed(this.lines.push(chunk));
    }
  }

  /** Sends a last line that has no newline, if it was written while following. */
  async finish(): Promise<void> {
    const blocks = this.lines.finish();
    if (this.position > this.oldBytes) await this.feed(blocks);
  }

  private async firstEntrySince(sinceMs: number): Promise<number> {
    let first = this.text.file.stats.size;
    let offset = first;
    await stepBack(this.text, { line: 0, offset }, this.text.start, (_, line) => {
      offset -= line.length;
      const time = this.scan.timeOf(line);
      // Many logs are dated to the second.
      if (time !== undefined && time > sinceMs - 1_000) first = offset;
      return time !== undefined && first !== offset;
    });
    return first;
  }

  private adopt(text: TextFile): void {
    this.text = this.scan.text = text;
    this.signatures[0] = text.signature;
  }

  private async restart(): Promise<void> {
    await this.finish();
    this.signatures = ['', this.signatures[0] || this.signatures[1]];
    [this.position, this.tail] = [0, Buffer.alloc(0)];
    this.earlier = { bytes: 0, lines: 0 };
    this.oldBytes = 0;
    this.scan.jumpTo(1);
  }

  private async feed(blocks: Block[]): Promise<void> {
    for (const block of blocks) await this.scan.feed(block);
    if (blocks.some(({ withheld }) => withheld)) this.following.run.skip('secret', this.place.path);
    await this.flush();
  }

  private async deliver(match: Match): Promise<void> {
    const { earlier } = this;
    if (earlier.lines === undefined) {
      earlier.counting ??= Promise.race([
        countLinesBefore(this.text, earlier.bytes).then((lines) => (earlier.lines = lines)),
        delay(COUNTING_PATIENCE_MS),
      ]);
      await earlier.counting;
    }
    const line = earlier.lines === undefined ? 0 : earlier.lines + match.line;
    this.batch.add({ ...match, line, time: match.time ?? new Date().toISOString() });
    if (this.batch.isFull) await this.flush();
  }

  private async flush(): Promise<void> {
    if (this.batch.matches.length === 0) return;
    const { run, reported } = this.following;
    const { path } = this.place;
    const known = reported.get(path);
    if (known) return run.send(this.batch.takeAsLinesOf(known));
    const { stats } = this.text.file;
    reported.set(path, run.toHit(path, stats, {}));
    await run.addHits([
      run.toHit(path, stats, { matches: this.batch.take(), ...(this.text.traits.isBinary && { binary: true }) }),
    ]);
  }
}
