import type { FoundLine } from '@fleetfind/client';
import type { Match, Query, ResultEvent, TotalsEvent } from '@fleetfind/contracts';
import type { OutputFlags } from '../flags/output-flags';
import type { Look } from '../terminal/look';
import { localTime } from '../terminal/table';

type Place = Pick<FoundLine, 'host' | 'file' | 'fileBytes'>;

const isSameFile = (a: Place, b: Place): boolean =>
  a.host === b.host && a.file === b.file && a.fileBytes === b.fileBytes;

/** Gathers the records of a batch, `host:path[:line:text]`, for one write. */
export class HitText {
  private text = '';
  private bytes: Buffer[] = [];
  private last?: { place: Place; match: Match };
  private readonly end: string;

  constructor(
    private readonly look: Look,
    private readonly flags: OutputFlags,
  ) {
    this.end = flags.null ? '\0' : '\n';
  }

  take(): string | Buffer {
    const taken = this.bytes.length ? Buffer.concat([...this.bytes.splice(0), Buffer.from(this.text)]) : this.text;
    this.text = '';
    return taken;
  }

  addHit(hit: ResultEvent, query: Query): void {
    this.endFile();
    const { long, filesOnly } = this.flags;
    const detailed = long || (query.sort && this.look.terminal);
    const figure = filesOnly ? undefined : (hit.matchCount ?? hit.sha256);
    const showsLines = !filesOnly && hit.matchCount === undefined && (hit.matches?.length || query.follow);
    if (detailed) this.text += this.look.show(details(hit), 'dim');
    if (detailed || figure !== undefined || !showsLines)
      this.addRecord(hit, figure === undefined ? '' : `:${this.look.show(`${figure}`)}`);
    if (showsLines) this.addLines(hit, query);
  }

  addLines(event: Place & { matches?: Match[] }, query: Query): void {
    if (this.flags.filesOnly || query.content?.count) return;
    if (!this.last || !isSameFile(this.last.place, event)) this.endFile();
    for (const match of event.matches ?? []) {
      const { line, before = [] } = match;
      const printed = this.addContextAfter(line);
      before.forEach((text, at) => {
        const number = line - before.length + at;
        if (number > printed) this.addContext(event, number, text);
      });
      this.addLine(event, match);
      this.last = query.content?.context ? { place: event, match } : undefined;
    }
  }

  /** Adds the context that was held back in case the next match lay within it. */
  endFile(): void {
    this.addContextAfter(Infinity);
    this.last = undefined;
  }

  private addLine(place: Place, match: Match): void {
    this.addRecord(place, `:${this.look.show(`${match.line}`, 'green')}:${this.highlighted(match)}`);
  }

  addTotals({ host, rows }: TotalsEvent): void {
    for (const { path, files, bytes } of rows) {
      this.text += `${bytes}\t${files}\t`;
      this.addRecord({ host, file: path }, '');
    }
  }

  /** Neighbouring matches share their context, which is printed once. Gives the last line number so far. */
  private addContextAfter(nextMatch: number): number {
    if (!this.last) return 0;
    const { place, match } = this.last;
    const after = match.after?.slice(0, nextMatch - match.line - 1) ?? [];
    after.forEach((text, at) => this.addContext(place, match.line + 1 + at, text));
    return match.line + after.length;
  }

  private addContext(place: Place, line: number, text: string): void {
    this.addRecord(place, `-${line}-${this.look.show(text)}`);
  }

  private addRecord({ host, file, fileBytes }: Place, rest: string): void {
    const { look } = this;
    if (!look.raw) this.text += `${look.show(host, 'cyan')}:${look.show(file, 'magenta')}`;
    else if (!fileBytes) this.text += `${host}:${this.oneRecord(file)}`;
    else {
      const path = this.oneRecord(Buffer.from(fileBytes, 'base64').toString('latin1'));
      this.bytes.push(Buffer.from(`${this.text}${host}:`), Buffer.from(path, 'latin1'));
      this.text = '';
    }
    this.text += (look.raw ? this.oneRecord(rest) : rest) + this.end;
  }

  /** A name or a line that holds the record's end must not pass for a further hit. */
  private oneRecord(text: string): string {
    return text.includes(this.end) ? text.replaceAll(this.end, this.flags.null ? '\\0' : '\\n') : text;
  }

  private highlighted({ text, ranges, cut }: Match): string {
    if (this.look.raw) return text;
    let [shown, at] = ['', 0];
    for (const [start, end] of ranges) {
      if (start < at) continue;
      shown += this.look.show(text.slice(at, start)) + this.look.show(text.slice(start, end), 'match');
      at = end;
    }
    return shown + this.look.show(text.slice(at)) + (cut ? this.look.show(' […]', 'dim') : '');
  }
}

function details({ mode, owner, group, size, modified }: ResultEvent): string {
  return `${mode} ${owner.padEnd(8)} ${group.padEnd(8)} ${String(size).padStart(12)} ${localTime(modified)} `;
}
