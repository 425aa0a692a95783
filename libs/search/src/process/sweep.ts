import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import type { Delivery } from './messages';

const BYTES_BETWEEN_SWEEPS = 1024 * 1024;
/** Smaller buffers may be parts of Node's shared pool. */
const OWN_MEMORY_BYTES = Buffer.poolSize;

let unswept = 0;
let collect: NodeJS.GCFunction | undefined;

/** Call for each delivery handled. Its bytes lie outside the heap, where V8 would let tens of megabytes pile up. */
export function sweepAfter(delivery: Delivery): void {
  if ('batch' in delivery) unswept += delivery.batch.json.length;
  if ('bytes' in delivery) unswept += delivery.bytes.length;
  if (unswept < BYTES_BETWEEN_SWEEPS) return;
  unswept = 0;
  if (!collect) setFlagsFromString('--expose-gc');
  (collect ??= runInNewContext('gc') as NodeJS.GCFunction)({ type: 'minor' });
}

/** Empties buffers that have lived so long, or are held so, that only a full collection would free them. */
export function freeNow(buffers: Uint8Array[]): void {
  const transfer = buffers.filter(({ length }) => length > OWN_MEMORY_BYTES).map(({ buffer }) => buffer as ArrayBuffer);
  if (transfer.length) structuredClone(undefined, { transfer });
}
