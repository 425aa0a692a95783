import { promisify } from 'node:util';
import { constants, deflateRaw, inflateRaw } from 'node:zlib';

/** An entry as it is stored. `ms` and `sequence` are the parts of its stream id, and `details` is one line of JSON. */
export interface TrailEntry {
  ms: number;
  sequence: number;
  actor: string;
  action: string;
  details: string;
}

export type EntryId = Pick<TrailEntry, 'ms' | 'sequence'>;

/** Like values side by side deflate best, and the gaps between times are short. */
type Columns = [gaps: number[], sequences: number[], actors: string[], actions: string[]];

const DIGITS = 16;
/** Most of what remains is random ids, in which a short match costs more than it saves. */
const DEFLATE = { level: 9, strategy: constants.Z_FILTERED };

/** A block begins with this for its first entry, so that blocks sort by their bytes as their entries do. */
export function blockPrefix({ ms, sequence }: EntryId): string {
  return String(ms).padStart(DIGITS, '0') + String(sequence).padStart(DIGITS, '0');
}

export const firstMsOf = (block: Buffer): number => Number(block.toString('latin1', 0, DIGITS));

/** Takes at least one entry, oldest first. */
export async function packBlock(entries: readonly TrailEntry[]): Promise<Buffer> {
  const columns: Columns = [
    entries.map(({ ms }, at) => ms - (entries[at - 1]?.ms ?? 0)),
    entries.map(({ sequence }) => sequence),
    entries.map(({ actor }) => actor),
    entries.map(({ action }) => action),
  ];
  const text = [JSON.stringify(columns), ...entries.map(({ details }) => details)].join('\n');
  return Buffer.concat([Buffer.from(blockPrefix(entries[0]!)), await promisify(deflateRaw)(text, DEFLATE)]);
}

export async function unpackBlock(block: Buffer): Promise<TrailEntry[]> {
  const [head = '', ...lines] = String(await promisify(inflateRaw)(block.subarray(2 * DIGITS))).split('\n');
  const [gaps, sequences, actors, actions] = JSON.parse(head) as Columns;
  let ms = 0;
  return lines.map((details, at) => ({
    ms: (ms += gaps[at]!),
    sequence: sequences[at]!,
    actor: actors[at]!,
    action: actions[at]!,
    details,
  }));
}
