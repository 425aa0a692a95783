import type { FoundLine } from '@fleetfind/client';
import type { LinesEvent, Match, Query, ResultEvent, TotalsEvent } from '@fleetfind/contracts';
import type { OutputFlags } from '../flags/output-flags';
import type { Look } from '../terminal/look';
import { localTime } from '../terminal/table';

type Place = Pick<FoundLine, 'host' | 'file' | 'fileBytes'>;

/** Gathers the records of a batch, `host:path[:line:text]`, for one write. */
export class HitText {
  private text = '';
  private bytes: Buffer[] = [];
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
    const { long, filesOnly } = this.flags;
    const detailed = long || (query.sort && this.look.terminal);
    const figure = filesOnly ? undefined : (hit.matchCount ?? hit.sha256);
    const showsLines = !filesOnly && hit.matchCount === undefined && (hit.matches?.length || query.follow);
    if (detailed) this.text += this.look.show(details(hit), 'dim');
    if (detailed || figure !== undefined || !showsLines)
      this.addRecord(hit, figure === undefined ? '' : `:${this.look.show(`${figure}`)}`);
    if (showsLines) this.addLines(hit, query);
  }

  addLines(event: ResultEvent | LinesEvent, query: Query): void {
    if (this.flags.filesOnly || query.content?.count) return;
    const matches = event.matches ?? [];
    let printed = 0;
    matches.forEach((match, index) => {
      const { line, before = [], after = [] } = match;
      const next = matches[index + 1]?.line ?? Infinity;
      // Neighbouring matches share their context, which is printed once.
      const addContext = (text: string, number: number): void => {
        if (number > printed && number < next) this.addRecord(event, `-${(printed = number)}-${this.look.show(text)}`);
      };
      before.forEach((text, at) => addContext(text, line - before.length + at));
      this.addLine(event, match);
      printed = line;
      after.forEach((text, at) => addContext(text, line + 1 + at));
    });
  }

  addLine(place: Place, match: Match): void {
    this.addRecord(place, `:${this.look.show(`${match.line}`, 'green')}:${this.highlighted(match)}`);
  }

  addTotals({ host, rows }: TotalsEvent): void {
    for (const { path, files, bytes } of rows) {
      this.text += `${bytes}\t${files}\t`;
      this.addRecord({ host, file: path }, '');
    }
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
