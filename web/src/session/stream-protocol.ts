import type { FrameBatch, HttpRequest } from '@fleetfind/client';

/** Sent to the worker, with the port that the rest goes through. */
export type StreamRequest = Omit<HttpRequest, 'signal'>;

/** The page answers each with `next` once it has dealt with it. */
export type StreamReport =
  | { kind: 'opened'; status: number; contentType: string; body: Uint8Array[] }
  | { kind: 'received'; batch: FrameBatch }
  | { kind: 'ended'; failure?: string };

export type StreamOrder = 'next' | 'abort';
