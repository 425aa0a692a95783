import { toResultEvent, type Hit, type TurnEvent } from '@fleetfind/contracts';
import { promisify } from 'node:util';
import { constants, deflateRaw, inflateRaw } from 'node:zlib';

/** Stands for one `result` event a hit. */
export interface HitsItem {
  type: 'hits';
  searchId: string;
  host: string;
  hits: Hit[];
  /** `hits` as the agent serialised them, which saves doing so again. Not stored. */
  json?: Uint8Array;
}

export type LogItem = TurnEvent | HitsItem;

/** Events are numbered from 1. An entry's stream id is the number of its last event. */
export interface LogEntry {
  first: number;
  /** The mark of the claim that wrote it. A turn's opening entry has none. */
  writer?: string;
  items: LogItem[];
}

/**
 * The number of the last event that a reader has, and who wrote it. A Redis that crashes can lose its last writes, and
 * the next writer then gives the same numbers to other events.
 */
export interface LogPlace {
  after: number;
  writer?: string;
}

const START = Buffer.from('[');
const COMMA = Buffer.from(',');
const END = Buffer.from(']');
const END_OF_ITEM = Buffer.from('}');
const DEFLATED = Buffer.from('z');
const DEFLATE_FROM_BYTES = 8 * 1024;
const CHUNK = { chunkSize: 256 * 1024 };

const eventCount = (item: LogItem): number => (item.type === 'hits' ? item.hits.length : 1);

export const lastEventOf = ({ first, items }: LogEntry): number =>
  items.reduce((sum, item) => sum + eventCount(item), first - 1);

export function eventsOf(item: LogItem): TurnEvent[] {
  return item.type === 'hits' ? item.hits.map((hit) => toResultEvent(item.searchId, item.host, hit)) : [item];
}

/** An item's JSON, in parts. */
function serialiseItem(item: LogItem): Uint8Array[] {
  if (item.type !== 'hits' || !item.json) return [Buffer.from(JSON.stringify(item))];
  const { hits: _hits, json, ...head } = item;
  return [Buffer.from(`${JSON.stringify(head).slice(0, -1)},"hits":`), json, END_OF_ITEM];
}

/** Gathers items into one entry. */
export class EntryDraft {
  readonly entry: LogEntry;
  bytes = 0;
  private readonly parts: Uint8Array[] = [];

  constructor(first: number, writer?: string) {
    this.entry = { first, writer, items: [] };
  }

  add(item: LogItem): this {
    const parts = serialiseItem(item);
    this.parts.push(this.entry.items.length ? COMMA : START, ...parts);
    this.entry.items.push(item);
    for (const { length } of parts) this.bytes += length;
    return this;
  }

  async pack(): Promise<Buffer> {
    const json = Buffer.concat([...this.parts, END]);
    if (json.length < DEFLATE_FROM_BYTES) return json;
    return Buffer.concat([DEFLATED, await promisify(deflateRaw)(json, { ...CHUNK, level: constants.Z_BEST_SPEED })]);
  }
}

export async function unpackItems(data: Buffer): Promise<LogItem[]> {
  const json = data[0] === START[0] ? data : await promisify(inflateRaw)(data.subarray(DEFLATED.length), CHUNK);
  return JSON.parse(json.toString()) as LogItem[];
}
