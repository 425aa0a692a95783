import {
  AUDIT_CATEGORIES,
  toEpochMs,
  type AuditCategory,
  type AuditEntry,
  type AuditFilter,
  type AuditPage,
  type AuditRequest,
} from '@fleetfind/contracts';
import { Injectable } from '@nestjs/common';
import { nameKey } from '../auth/person';
import { AuditTrail } from './audit-trail';

/** An entry's id is its stream id and its category's index, which together order the whole trail. */
type Position = [ms: number, sequence: number, category: number];

interface StoredEntry extends Omit<AuditEntry, 'id' | 'time' | 'details'> {
  position: Position;
  details: string;
}

const positionOf = (id: string): Position => id.split('-').map(Number) as Position;
const compare = (a: Position, b: Position): number => a[0] - b[0] || a[1] - b[1] || a[2] - b[2];

@Injectable()
export class AuditReader {
  constructor(private readonly trail: AuditTrail) {}

  async page({ limit, cursor, ...filter }: AuditRequest): Promise<AuditPage> {
    const entries: AuditEntry[] = [];
    for await (const entry of this.read(filter, cursor)) {
      if (entries.length === limit) return { entries, next: entries.at(-1)?.id };
      entries.push(entry);
    }
    return { entries };
  }

  /** Newest first, holding one batch of each category at a time. */
  async *read(filter: AuditFilter, cursor?: string): AsyncGenerator<AuditEntry> {
    const now = Date.now();
    const since = Math.max(now - this.trail.retentionMs, filter.since ? toEpochMs(filter.since, now) : 0);
    const until = filter.until ? toEpochMs(filter.until, now) : Number.MAX_SAFE_INTEGER;
    if (until <= since) return;
    const bounds: Position[] = [[until, 0, 0], ...(cursor ? [positionOf(cursor)] : [])];
    const [before = [until, 0, 0]] = bounds.sort(compare);
    const categories = filter.category ? [filter.category] : AUDIT_CATEGORIES;
    const sources = categories.map((category) => this.readCategory(category, since, before, matcher(filter)));
    const heads = await Promise.all(sources.map(async (source) => ({ source, entry: (await source.next()).value })));
    for (;;) {
      const newest = heads.reduce((best, head) =>
        head.entry && (!best.entry || compare(head.entry.position, best.entry.position) > 0) ? head : best,
      );
      if (!newest.entry) return;
      const { position, details, ...named } = newest.entry;
      const time = new Date(position[0]).toISOString();
      yield { id: position.join('-'), time, ...named, details: JSON.parse(details) as AuditEntry['details'] };
      newest.entry = (await newest.source.next()).value;
    }
  }

  /** The instant before which retention has dropped a category's entries. */
  async keptSince(category: AuditCategory): Promise<number> {
    const store = await this.trail.open(category);
    return Math.max(await store.droppedMs(), Date.now() - this.trail.retentionMs);
  }

  private async *readCategory(
    category: AuditCategory,
    since: number,
    before: Position,
    matches: (entry: StoredEntry) => boolean,
  ): AsyncGenerator<StoredEntry, undefined> {
    const index = AUDIT_CATEGORIES.indexOf(category);
    const store = await this.trail.open(category);
    // Entries of two categories may share a stream id.
    for await (const batch of store.read(since, { ms: before[0], sequence: before[1] + 1 })) {
      for (const { ms, sequence, ...named } of batch) {
        const entry: StoredEntry = { position: [ms, sequence, index], category, ...named };
        if (compare(entry.position, before) < 0 && matches(entry)) yield entry;
      }
    }
  }
}

function matcher({ actor, action, text }: AuditFilter): (entry: StoredEntry) => boolean {
  // Details are searched as stored, so the text gets the same escapes.
  const needle = JSON.stringify(text ?? '')
    .slice(1, -1)
    .toLowerCase();
  return (entry) =>
    (!actor || nameKey(entry.actor) === nameKey(actor)) &&
    (!action || `${entry.action}.`.startsWith(`${action}.`)) &&
    (!needle || `${entry.actor}\n${entry.action}\n${entry.details}`.toLowerCase().includes(needle));
}
