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
  json?: string;
}

export type LogItem = TurnEvent | HitsItem;

/** Events are numbered from 1. An entry's stream id is the number of its last event. */
export interface LogEntry {
  first: number;
  items: LogItem[];
}

const PLAIN = '['.charCodeAt(0);
const DEFLATED = Buffer.from('z');
const DEFLATE_FROM_LENGTH = 8 * 1024;
const CHUNK = { chunkSize: 256 * 1024 };

export const eventCount = (item: LogItem): number => (item.type === 'hits' ? item.hits.length : 1);

export function eventsOf(item: LogItem): TurnEvent[] {
  return item.type === 'hits' ? item.hits.map((hit) => toResultEvent(item.searchId, item.host, hit)) : [item];
}

export function serialiseItem(item: LogItem): string {
  if (item.type !== 'hits' || !item.json) return JSON.stringify(item);
  const { hits: _hits, json, ...head } = item;
  return `${JSON.stringify(head).slice(0, -1)},"hits":${json}}`;
}

export async function packItems(serialised: string[]): Promise<Buffer | string> {
  const json = `[${serialised.join(',')}]`;
  if (json.length < DEFLATE_FROM_LENGTH) return json;
  return Buffer.concat([DEFLATED, await promisify(deflateRaw)(json, { ...CHUNK, level: constants.Z_BEST_SPEED })]);
}

export async function unpackItems(data: Buffer): Promise<LogItem[]> {
  const json = data[0] === PLAIN ? data : await promisify(inflateRaw)(data.subarray(DEFLATED.length), CHUNK);
  return JSON.parse(json.toString()) as LogItem[];
}
