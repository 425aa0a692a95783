import { eventsOf, type LogItem, type LogWriter } from '@fleetfind/bus/gateway';
import type { TurnEvent } from '@fleetfind/contracts';
import { SearchTally } from './search-tally';

const TRANSCRIPT_HITS = 200;
const TRANSCRIPT_RESULT_LENGTH = 128 * 1024;

/** Appends to a turn's log, and keeps what is worked out from the log. A successor gets the same by replaying it. */
export class TurnJournal {
  readonly transcript: TurnEvent[] = [];
  firstHitAt?: number;
  /** The bytes of host output that the turn has taken. */
  bytes = 0;
  private readonly tallies = new Map<string, SearchTally>();
  private keptResults = 0;
  private keptLength = 0;

  constructor(readonly writer: LogWriter) {}

  async replay(): Promise<void> {
    for await (const item of this.writer.replay()) this.note(item);
  }

  append(item: LogItem): void {
    this.writer.append(item);
    this.note(item);
  }

  save(field: string, value: unknown): void {
    this.writer.save(field, JSON.stringify(value));
  }

  tally(searchId: string): SearchTally {
    const tally = this.tallies.get(searchId) ?? new SearchTally();
    this.tallies.set(searchId, tally);
    return tally;
  }

  private note(item: LogItem): void {
    const last = this.transcript.at(-1);
    if (item.type === 'tool_call') this.tally(item.searchId).add(item);
    if (item.type === 'hits' || item.type === 'lines' || item.type === 'totals') {
      this.firstHitAt ??= Date.now();
      this.tally(item.searchId).add(item);
      this.keepFirstResults(item);
    } else if (item.type === 'delta' && last?.type === 'delta' && last.source === item.source) {
      this.transcript[this.transcript.length - 1] = { ...last, content: last.content + item.content };
    } else if (item.type !== 'progress') {
      this.transcript.push(item);
    }
  }

  private keepFirstResults(item: LogItem): void {
    const room = TRANSCRIPT_HITS - this.keptResults;
    if (room <= 0 || this.keptLength > TRANSCRIPT_RESULT_LENGTH) return;
    for (const event of eventsOf(item.type === 'hits' ? { ...item, hits: item.hits.slice(0, room) } : item)) {
      this.keptLength += JSON.stringify(event).length;
      if (this.keptLength > TRANSCRIPT_RESULT_LENGTH) return;
      this.keptResults++;
      this.transcript.push(event);
    }
  }
}
