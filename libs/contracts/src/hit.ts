import { z } from 'zod';
import type { Sort } from './query';

const count = z.int().min(0);

export const matchSchema = z.strictObject({
  line: count,
  text: z.string(),
  /** Half-open UTF-16 offsets into `text`. */
  ranges: z.array(z.tuple([count, count])),
  before: z.array(z.string()).optional(),
  after: z.array(z.string()).optional(),
  /** `text` is an excerpt of a longer line. */
  cut: z.boolean().optional(),
  /** Where the line starts in the file's bytes. Lets a preview seek; absent where that cannot be done. */
  offset: count.optional(),
  /** The ISO timestamp of the log entry that the line belongs to. */
  time: z.string().optional(),
});
export type Match = z.infer<typeof matchSchema>;

export const hitDetailsSchema = z.strictObject({
  target: z.string().optional(),
  matches: z.array(matchSchema).optional(),
  moreMatches: z.boolean().optional(),
  matchCount: count.optional(),
  binary: z.boolean().optional(),
  sha256: z.string().optional(),
  /** The path in base64, when it is not UTF-8. */
  fileBytes: z.string().optional(),
});
export type HitDetails = z.infer<typeof hitDetailsSchema>;

export const FILE_KINDS = ['file', 'directory', 'symlink', 'other'] as const;
export type FileKind = (typeof FILE_KINDS)[number];

/** A hit as it travels and is stored: half the size of its `result` event. Times are whole epoch milliseconds. */
export type Hit = [
  file: string,
  kind: FileKind,
  size: number,
  modifiedMs: number,
  changedMs: number,
  owner: string,
  group: string,
  /** Permission bits only: 0 to 0o7777. */
  mode: number,
  details?: HitDetails,
];

export const MAX_DATE_MS = 8.64e15;
const dateMs = z.int().min(-MAX_DATE_MS).max(MAX_DATE_MS);

export const hitSchema: z.ZodType<Hit> = z.tuple([
  z.string(),
  z.enum(FILE_KINDS),
  z.number().min(0),
  dateMs,
  dateMs,
  z.string(),
  z.string(),
  z.int().min(0).max(0o7777),
  hitDetailsSchema.optional(),
]);

/** Hits sort by this rank, lowest first, then by path. */
export function sortRank(sort: Sort, size: number, modifiedMs: number): number {
  const value = sort === 'largest' || sort === 'smallest' ? size : modifiedMs;
  return sort === 'largest' || sort === 'newest' ? -value : value;
}

export function compareHits(sort: Sort, a: Hit, b: Hit): number {
  return sortRank(sort, a[2], a[3]) - sortRank(sort, b[2], b[3]) || (a[0] < b[0] ? -1 : Number(a[0] > b[0]));
}

export const fileLinesSchema = z.strictObject({
  file: z.string(),
  fileBytes: z.string().optional(),
  matches: z.array(matchSchema),
});
export type FileLines = z.infer<typeof fileLinesSchema>;

/** By directory, a row covers everything below its path, as du; start directories have rows too. */
export const totalsRowSchema = z.strictObject({ path: z.string(), files: count, bytes: z.number().min(0) });
export type TotalsRow = z.infer<typeof totalsRowSchema>;
