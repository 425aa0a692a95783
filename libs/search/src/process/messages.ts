import type { HostTask, IndexStatus, Preview, SearchEnd } from '@fleetfind/contracts';
import type { EngineSettings, PackedBatch } from '../engine-api';

export const LONGEST_REASON = 2_000;

export type AbortState = 'timeout' | 'cancelled';

export type ToEngine =
  | { type: 'settings'; settings: EngineSettings }
  | { type: 'ping' }
  | { type: 'task'; id: number; task: HostTask }
  | { type: 'abort'; id: number; state: AbortState }
  /** One delivery has been taken. */
  | { type: 'ack'; id: number };

/** What a task hands over as it goes. Each is acknowledged, so a slow reader slows only its own task. */
export type Delivery = { batch: PackedBatch } | { opened: number } | { bytes: Buffer };

export type TaskMessage =
  | { type: 'delivery'; id: number; delivery: Delivery }
  | { type: 'scanned'; id: number; count: number }
  | { type: 'following'; id: number }
  | { type: 'result'; id: number; result: SearchEnd | Preview | undefined }
  | { type: 'error'; id: number; status: number; code: string; message: string };

export type FromEngine = TaskMessage | { type: 'status'; status: IndexStatus };

export function endOfAbort(signal: AbortSignal): AbortState {
  return (signal.reason as Error | undefined)?.name === 'TimeoutError' ? 'timeout' : 'cancelled';
}
