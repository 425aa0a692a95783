import { EMPTY_TURN, reduceTurn, type TurnState } from '@fleetfind/client';
import {
  exportFileName,
  exportWriter,
  type ExportFormat,
  type ExportWriter,
  type Query,
  type TurnEvent,
} from '@fleetfind/contracts';
import { EXIT, exitCodeOf, firstThatApplies } from '../exit-codes';
import type { Destination } from '../files/destination';
import { print, printJsonLines, tell } from '../terminal/output';
import { HitText } from './hit-text';
import { reportFor, type Report, type ReportContext } from './report';

/** Puts a turn's findings on stdout: as they come, or at the end where they must be sorted or grouped. */
export class TurnPrinter {
  state: TurnState = EMPTY_TURN;
  private readonly text: HitText;
  private readonly streamed = new Map<string, Query>();
  private readonly reports = new Map<string, () => Promise<Report>>();
  private export?: {
    format: ExportFormat;
    writer: ExportWriter;
    destination: Destination;
    pending: string;
    audited?: true;
  };

  constructor(private readonly context: ReportContext) {
    this.text = new HitText(context.look, context.flags);
  }

  async startExport(format: ExportFormat): Promise<void> {
    const { openExport } = await import('../files/destination');
    const writer = exportWriter(format);
    const destination = await openExport(exportFileName(format, Date.now()), this.context.flags);
    this.export = { format, writer, destination, pending: writer.start };
  }

  async add(events: TurnEvent[], json: string[]): Promise<void> {
    if (!this.context.flags.json) for (const event of events) if (event.type === 'tool_call') await this.plan(event);
    // Hits that are printed at once are not kept, so a million of them take no memory.
    const kept = events.filter(
      (event) => (event.type !== 'result' && event.type !== 'lines') || this.reports.has(event.searchId),
    );
    this.state = reduceTurn(this.state, kept);
    if (this.context.flags.json) return printJsonLines(json);
    if (this.export) {
      for (const event of events) this.export.pending += this.export.writer.write(event);
      if (!this.state.searches.length || !this.state.turn) return;
      if (!this.export.audited) await this.context.client.recordExport(this.state.turn.turnId, this.export.format);
      this.export.audited = true;
      await this.export.destination.write(this.export.pending);
      this.export.pending = '';
      return;
    }
    for (const event of events) this.format(event);
    await print(this.text.take());
  }

  /** Gives the exit code. */
  async finish(): Promise<number> {
    const codes: (number | void)[] = [exitCodeOf(this.state)];
    // A search that failed must not replace an earlier export.
    const searched = this.state.searches.length > 0 && this.state.done?.outcome !== 'failed';
    await (searched ? this.export?.destination.complete() : this.discard());
    for (const search of this.state.searches) {
      const report = await this.reports.get(search.searchId)?.();
      if (!report) continue;
      codes.push(await report(search, this.context));
      if (search.hits.length < search.hitCount || search.lines.length < search.lineCount) {
        tell('That was too much to hold, so only the first part is shown. Narrow the search, or export it.', 'yellow');
        codes.push(EXIT.partial);
      }
    }
    return firstThatApplies(codes);
  }

  async discard(): Promise<void> {
    await this.export?.destination.discard();
  }

  private async plan(call: Extract<TurnEvent, { type: 'tool_call' }>): Promise<void> {
    if (!this.export && call.action?.kind === 'export') await this.startExport(call.action.format);
    if (this.export) return;
    if (this.context.flags.output !== undefined && call.action?.kind !== 'download') {
      throw new Error('--output is for a download or an export. Ask for one, or redirect stdout.');
    }
    const report = reportFor(call, this.context);
    if (report) this.reports.set(call.searchId, report);
    else this.streamed.set(call.searchId, call.args);
  }

  private format(event: TurnEvent): void {
    if (event.type === 'host') this.text.endFile();
    if (event.type !== 'result' && event.type !== 'lines' && event.type !== 'totals') return;
    const query = this.streamed.get(event.searchId);
    if (!query) return;
    if (event.type === 'result') this.text.addHit(event, query);
    else if (event.type === 'lines') this.text.addLines(event, query);
    else this.text.addTotals(event);
  }
}
