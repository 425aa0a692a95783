import { z } from 'zod';
import { HOST_STATES, SKIP_REASONS, SKIP_SAMPLES } from './coverage';
import { hostQuerySchema } from './host-query';
import { LIMITS } from './limits';
import { pathSchema } from './query';

const count = z.int().min(0);

/** The caller's rights, which the host enforces after resolving links. `paths` absent: every root. */
export const scopeSchema = z.strictObject({ contents: z.boolean(), paths: z.array(pathSchema).optional() });
export type Scope = z.infer<typeof scopeSchema>;

export const searchTaskSchema = z.strictObject({
  kind: z.literal('search'),
  scope: scopeSchema,
  query: hostQuerySchema,
});
export type SearchTask = z.infer<typeof searchTaskSchema>;

/** `pathBytes` (base64) stands in for a `path` that is not UTF-8. */
const fileFields = { scope: scopeSchema, path: pathSchema, pathBytes: z.base64().optional() };

export const downloadTaskSchema = z.strictObject({ kind: z.literal('download'), ...fileFields });
export type DownloadTask = z.infer<typeof downloadTaskSchema>;

/** The lines around `line`. `offset`, from a match or an earlier page, says where that line starts. */
export const previewTaskSchema = z.strictObject({
  kind: z.literal('preview'),
  ...fileFields,
  line: z.int().min(1),
  offset: count.optional(),
  before: count.max(LIMITS.previewLines),
  after: count.max(LIMITS.previewLines),
  encoding: z.string().max(40).optional(),
});
export type PreviewTask = z.infer<typeof previewTaskSchema>;

export const hostTaskSchema = z.discriminatedUnion('kind', [searchTaskSchema, downloadTaskSchema, previewTaskSchema]);
export type HostTask = z.infer<typeof hostTaskSchema>;

export const previewSchema = z.strictObject({
  size: z.number().min(0),
  binary: z.boolean(),
  lines: z.array(
    z.strictObject({ line: count, text: z.string(), offset: count.optional(), cut: z.boolean().optional() }),
  ),
  /** No line follows the last one given. */
  atEnd: z.boolean(),
});
export type Preview = z.infer<typeof previewSchema>;

/** Why a host gave no file. `outside-roots` never tells whether the path exists. */
export const FILE_REFUSALS = [
  'outside-roots',
  'secret',
  'forbidden',
  'missing',
  'unreadable',
  'not-a-file',
  'corrupt',
] as const;
export type FileRefusal = (typeof FILE_REFUSALS)[number];

const skipSchema = z.strictObject({
  reason: z.enum(SKIP_REASONS),
  count: z.int().min(1),
  samples: z.array(z.string()).max(SKIP_SAMPLES),
});

export const searchEndSchema = z.strictObject({
  state: z.enum(HOST_STATES).exclude(['offline']),
  reason: z.string().max(2_000).optional(),
  /** The query itself is at fault, as with a bad regex; `reason` says how. */
  badQuery: z.boolean().optional(),
  /** A limit cut files or lines. Also set when the state is `partial` or `timeout`. */
  truncated: z.boolean(),
  skipped: z.array(skipSchema).max(20),
  scanned: count,
  /** The start paths that were searched: the first LIMITS.listLength of them. */
  searched: z.array(z.string()).max(LIMITS.listLength),
  /** Those of the query's `paths`, as written there, that name nothing on this host. */
  missingPaths: z.array(z.string()).max(LIMITS.listLength),
});
export type SearchEnd = z.infer<typeof searchEndSchema>;

/**
 * A batch that the engine hands over. `json` is already serialised where it was made, and holds
 * Hit[], FileLines[] or TotalsRow[], in at most LIMITS.hostMessageBytes.
 */
export interface SearchBatch {
  type: 'hits' | 'lines' | 'totals';
  json: string;
}

export const indexStatusSchema = z.object({ state: z.enum(['building', 'ready']), entries: count });
export type IndexStatus = z.infer<typeof indexStatusSchema>;
