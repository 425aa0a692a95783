import { z } from 'zod';
import type { IndexStatus } from './host-work';
import { LIMITS } from './limits';
import { pathSchema } from './query';

const WORD = /^[\p{L}\p{N}][\p{L}\p{N}._-]*$/u;
const word = z.string().max(253).regex(WORD, 'may hold only letters, digits, ".", "_" and "-"');

export const hostNameSchema = word;
export const labelsSchema = z
  .record(word, word)
  .refine((labels) => Object.keys(labels).length <= 32, 'at most 32 labels');
export type Labels = z.infer<typeof labelsSchema>;
export const concurrencySchema = z.int().min(1).max(LIMITS.concurrency);

/** GET /api/hosts gives `{hosts}`, by name. */
export interface HostInfo {
  name: string;
  labels: Labels;
  roots: string[];
  online: boolean;
  /** Agent processes that serve this host. */
  workers: number;
  /** Searches that each of them runs at once. */
  concurrency: number;
  version: string;
  index: IndexStatus;
  running: number;
  queued: number;
  /** The one-minute load average. */
  load: number;
  lastSeen?: string;
  /** What an admin must mend: the host was disabled, or several machines share its identity. */
  problem?: string;
}

export const hostChangeSchema = z
  .strictObject({ concurrency: concurrencySchema.optional(), labels: labelsSchema.optional() })
  .meta({ id: 'HostChange' });
export type HostChange = z.infer<typeof hostChangeSchema>;

export const joinTokenRequestSchema = z
  .strictObject({
    ttlSeconds: z
      .int()
      .min(1)
      .max(366 * 86_400)
      .optional(),
    uses: z.int().min(1).optional(),
    labels: labelsSchema.optional(),
  })
  .meta({ id: 'JoinTokenRequest' });
export type JoinTokenRequest = z.infer<typeof joinTokenRequestSchema>;

export interface JoinToken {
  /** A secret and, after a dot, the SHA-256 of the CA certificate that the host must be shown. */
  token: string;
  expiresAt: string;
  /** The line to paste on a host. */
  command: string;
}

/**
 * POST /api/enrol. The agent makes the password, so repeating a request whose reply was lost is harmless.
 * A host that is already enrolled needs no token, and so learns whether it still is.
 */
export const enrolRequestSchema = z.object({
  token: z.string().min(1).max(300).optional(),
  name: hostNameSchema,
  passwordSha256: z.string().regex(/^[0-9a-f]{64}$/),
  labels: labelsSchema.optional(),
});
export type EnrolRequest = z.infer<typeof enrolRequestSchema>;

export const enrolmentSchema = z.object({
  hostId: z.string(),
  name: hostNameSchema,
  /** Without credentials. */
  redisUrl: z.string(),
  redisUser: z.string(),
  /** PEM, when Redis's certificate is not from a public CA. */
  redisCa: z.string().optional(),
});
export type Enrolment = z.infer<typeof enrolmentSchema>;

/** The query string of GET /api/files. `pathBytes` is a result's `fileBytes`. */
export const fileRequestSchema = z.strictObject({
  host: hostNameSchema,
  path: pathSchema,
  pathBytes: z.base64().optional(),
});
export type FileRequest = z.infer<typeof fileRequestSchema>;

const lineCount = z.coerce.number().int().min(0).max(LIMITS.previewLines);

/** The query string of GET /api/files/preview, which gives a Preview. */
export const previewRequestSchema = fileRequestSchema.extend({
  line: z.coerce.number().int().min(1).default(1),
  offset: z.coerce.number().int().min(0).optional(),
  before: lineCount.default(50),
  after: lineCount.default(100),
  encoding: z.string().max(40).optional(),
});
export type PreviewRequest = z.infer<typeof previewRequestSchema>;
