import type { Hit } from '@fleetfind/contracts';
import { freeNow } from '../process/sweep';

/** Hits as a JSON array in UTF-8. As strings, a flood of them would keep the collector going over the whole cache. */
export interface HitChunk {
  json: Uint8Array;
  count: number;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder();
const COMMA = 0x2c;

export function chunkOf(hits: Hit[]): HitChunk {
  return { json: encoder.encode(JSON.stringify(hits)), count: hits.length };
}

export function hitsIn({ json }: HitChunk): Hit[] {
  return JSON.parse(decoder.decode(json)) as Hit[];
}

/** One array of the hits of several, none of which is empty. It uses them up. */
export function joinChunks(chunks: Uint8Array[]): Buffer {
  const joined = Buffer.concat(chunks.map((json, index) => json.subarray(Math.min(index, 1))));
  let end = 0;
  for (const json of chunks.slice(0, -1)) joined[(end += json.length - 1)] = COMMA;
  freeNow(chunks);
  return joined;
}
