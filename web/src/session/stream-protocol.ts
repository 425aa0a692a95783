import type { browserTransport } from '@fleetfind/client';

export type Listen = typeof browserTransport.listen;
type Listener = Parameters<Listen>[1];

/** Sent to the worker, with the port that the rest goes through. */
export type StreamRequest = Omit<Parameters<Listen>[0], 'signal'>;

/** The page answers each with `next` once it has dealt with it. */
export type StreamReport =
  | { kind: 'opened'; status: number; contentType: string; body: Uint8Array[] }
  | { kind: 'received'; frames: Parameters<Listener['received']>[0] }
  | { kind: 'ended'; failure?: string };

export type StreamOrder = 'next' | 'abort';
