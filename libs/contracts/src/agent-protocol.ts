import { z } from 'zod';
import { fileLinesSchema, hitSchema, totalsRowSchema } from './hit';
import { FILE_REFUSALS, indexStatusSchema, previewSchema, searchEndSchema, type HostTask } from './host-work';

export const PROTOCOL_VERSION = 1;

/** An agent beats, and reports on each running search, at least this often. */
export const HEARTBEAT_MS = 10_000;

export interface HostJob {
  v: number;
  task: HostTask;
}

const count = z.int().min(0);
const shortText = z.string().max(300);
const workerId = z.string().regex(/^[\w-]{1,40}$/);

/** What one agent process says of itself. Unknown fields pass, as agents and gateways upgrade at different times. */
export const heartbeatSchema = z.object({
  v: z.int(),
  worker: workerId,
  version: shortText,
  /** Task kinds and Query fields. */
  abilities: z.array(shortText).max(200),
  roots: z.array(z.string().max(4_096)).max(1_000),
  /** Differs between two machines that were cloned from one. */
  machine: z.object({ hostname: shortText, bootId: shortText, address: shortText }),
  concurrency: count,
  running: count,
  load: z.number().min(0),
  index: indexStatusSchema,
  /** It finishes what it has, and takes no more. */
  draining: z.boolean(),
});
export type Heartbeat = z.infer<typeof heartbeatSchema>;

/** The entries of a job's stream, by type. The stream's key alone says which host wrote them. */
export const hostMessageSchemas = {
  started: z.object({ worker: workerId, attempt: shortText }),
  following: z.object({}),
  progress: z.object({ scanned: count }),
  hits: z.array(hitSchema),
  lines: z.array(fileLinesSchema),
  totals: z.array(totalsRowSchema),
  end: searchEndSchema,
};
export type HostMessageType = keyof typeof hostMessageSchemas;
export type HostMessage = {
  [Type in HostMessageType]: {
    type: Type;
    seq: number;
    json: Uint8Array;
    body: z.infer<(typeof hostMessageSchemas)[Type]>;
  };
}[HostMessageType];

/** From gateways to every process of a host. */
export const controlSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('stop'), job: z.string() }),
  z.object({ type: z.literal('ack'), job: z.string(), seq: count }),
  z.object({ type: z.literal('settings') }),
]);
export type Control = z.infer<typeof controlSchema>;

/** What a file job says besides the file's bytes. */
export const fileNoticeSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('opened'), size: z.number().min(0) }),
  z.object({ type: z.literal('preview'), preview: previewSchema }),
  z.object({ type: z.literal('end') }),
  z.object({
    type: z.literal('error'),
    code: z.enum([...FILE_REFUSALS, 'bad-query', 'host-busy', 'host-failed']).catch('host-failed'),
    message: z.string().max(10_000),
  }),
]);
export type FileNotice = z.infer<typeof fileNoticeSchema>;
