import {
  DAY_MS,
  type AuditEntry,
  type Interaction,
  type Percentiles,
  type Usage,
  type UsageFigures,
} from '@fleetfind/contracts';
import type { TurnFigures } from './turn-audit';

const TOP = 10;
/** Every zone's days begin on a quarter of an hour, so one look-up serves all the entries of a quarter. */
const QUARTER_MS = 900_000;

class Tally {
  readonly counts = { searches: 0, empty: 0, hits: 0, opened: 0, copied: 0 };
  private readonly durations: number[] = [];
  private readonly firstHits: number[] = [];

  addSearch({ hits, durationMs, firstHitMs }: TurnFigures): void {
    this.counts.searches++;
    this.counts.hits += hits;
    if (!hits) this.counts.empty++;
    this.durations.push(durationMs);
    if (firstHitMs !== undefined) this.firstHits.push(firstHitMs);
  }

  figures(): UsageFigures {
    return { ...this.counts, durationMs: percentiles(this.durations), firstHitMs: percentiles(this.firstHits) };
  }
}

/** By nearest rank, so each figure is a time that a search really took. */
function percentiles(values: number[]): Percentiles | undefined {
  const sorted = Float64Array.from(values).sort();
  const at = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1] ?? 0;
  return values.length ? { median: at(0.5), p95: at(0.95) } : undefined;
}

/** Adds up the trail's usage entries over the last `days` calendar days of a zone. */
export class UsageReport {
  private readonly total = new Tally();
  private readonly days = new Map<string, Tally>();
  private readonly outcomes: Usage['outcomes'] = {};
  private readonly users = new Map<string, number>();
  private readonly files = new Map<string, Usage['files'][number]>();
  private readonly format: Intl.DateTimeFormat;
  private lastLookUp = { quarter: NaN, date: '' };

  constructor(days: number, timeZone: string, now: number) {
    this.format = new Intl.DateTimeFormat('en', { timeZone, year: 'numeric', month: '2-digit', day: '2-digit' });
    const today = Date.parse(this.dateOf(now));
    for (let back = days - 1; back >= 0; back--) {
      this.days.set(new Date(today - back * DAY_MS).toISOString().slice(0, 10), new Tally());
    }
  }

  includes(epochMs: number): boolean {
    return this.days.has(this.dateOf(epochMs));
  }

  add({ time, actor, action, details }: AuditEntry): void {
    const day = this.days.get(this.dateOf(Date.parse(time)));
    if (!day) return;
    if (action === 'turn.end') this.addTurn(day, actor, details as TurnFigures);
    if (action === 'hit.opened') this.addInteraction(day, 'opened', details as Interaction);
    if (action === 'hit.copied') this.addInteraction(day, 'copied', details as Interaction);
  }

  result(): Usage {
    return {
      total: this.total.figures(),
      days: [...this.days].map(([date, tally]) => ({ date, ...tally.figures() })),
      outcomes: this.outcomes,
      users: [...this.users]
        .map(([name, searches]) => ({ name, searches }))
        .sort((a, b) => b.searches - a.searches)
        .slice(0, TOP),
      files: [...this.files.values()].sort((a, b) => b.opened + b.copied - a.opened - a.copied).slice(0, TOP),
    };
  }

  private addTurn(day: Tally, user: string, figures: TurnFigures): void {
    this.outcomes[figures.outcome] = (this.outcomes[figures.outcome] ?? 0) + 1;
    if (!figures.searched) return;
    day.addSearch(figures);
    this.total.addSearch(figures);
    this.users.set(user, (this.users.get(user) ?? 0) + 1);
  }

  private addInteraction(day: Tally, action: Interaction['action'], { host, file }: Interaction): void {
    const row = this.files.get(`${host}:${file}`) ?? { host, file, opened: 0, copied: 0 };
    this.files.set(`${host}:${file}`, row);
    for (const counts of [row, day.counts, this.total.counts]) counts[action]++;
  }

  private dateOf(epochMs: number): string {
    const quarter = Math.floor(epochMs / QUARTER_MS);
    if (quarter !== this.lastLookUp.quarter) {
      const parts = Object.fromEntries(this.format.formatToParts(epochMs).map(({ type, value }) => [type, value]));
      this.lastLookUp = { quarter, date: `${parts.year}-${parts.month}-${parts.day}` };
    }
    return this.lastLookUp.date;
  }
}
