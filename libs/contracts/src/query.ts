import { z } from 'zod';
import { LIMITS } from './limits';
import { timeSchema, toEpochMs } from './time';

const text = (maxLength: number): z.ZodString =>
  z
    .string()
    .min(1)
    .max(maxLength)
    .refine((value) => !value.includes('\0'), 'must not hold a NUL character');

const list = <Item extends z.ZodType>(item: Item, maxLength: number = LIMITS.listLength): z.ZodArray<Item> =>
  z.array(item).min(1, 'must not be empty; leave the field out instead').max(maxLength);

export const pathSchema = text(LIMITS.pathLength)
  .refine((path) => path.startsWith('/'), 'must be an absolute path, such as /var/log')
  .refine((path) => !path.split('/').includes('..'), 'must not hold ".."; give the full path');

export const hostSelectorSchema = text(LIMITS.globLength);

const nameGlob = text(LIMITS.globLength).refine(
  (glob) => !glob.includes('/'),
  'is matched against a base name, so it cannot hold "/"; put directories in paths',
);
const linePattern = text(LIMITS.patternLength).refine((pattern) => !pattern.includes('\n'), 'must be one line');
const account = z.union([text(256), z.int().min(0).max(0xffff_fffe)]);
const bytes = z.int().min(0);
const hitCount = z.int().min(1).max(LIMITS.hits);

const permSchema = z.strictObject({
  mode: z.string().regex(/^0?[0-7]{1,4}$/, 'must be octal text, such as "0644"'),
  match: z.enum(['exact', 'all', 'any']).optional().describe('Default: exact'),
});

export const contentSchema = z.strictObject({
  pattern: linePattern.describe('Text that a line must hold'),
  regex: z.boolean().optional().describe('pattern and without are regular expressions'),
  without: linePattern.optional().describe('Drops lines that also match this'),
  absent: z.boolean().optional().describe('Asks for files with no matching line'),
  context: z.int().min(0).max(LIMITS.contextLines).optional().describe('Lines before and after each match'),
  maxLines: z.int().min(1).max(LIMITS.linesPerFile).optional().describe('Lines shown for each file; default 20'),
  count: z.boolean().optional().describe('Counts all matching lines of each file'),
  encoding: text(40).optional().describe('Only for files in neither UTF-8, GB18030 nor UTF-16 with a BOM'),
  since: timeSchema.optional().describe("Earliest timestamp of a log line's entry, inclusive"),
  until: timeSchema.optional().describe("Timestamp before which a log line's entry must lie"),
});

export const queryFields = {
  hosts: list(hostSelectorSchema, LIMITS.hostSelectors)
    .optional()
    .describe('Name globs (web-*) or labels (role=db); a comma means both; !web-07 leaves out. Absent: all hosts'),
  paths: list(pathSchema).optional().describe('Absolute directories or files; globs allowed. Absent: every root'),
  names: list(nameGlob).optional().describe('Globs on the base name, such as *nginx*.log'),
  exclude: list(nameGlob).optional().describe('Base-name globs to leave out; a matching directory is not entered'),
  type: z.enum(['file', 'directory', 'symlink', 'any']).optional().describe('Absent: files and symlinks'),
  modifiedAfter: timeSchema.optional().describe('An age (90m, 12h, 3d) or ISO instant: modified since then'),
  modifiedBefore: timeSchema.optional().describe('An age or ISO instant: not modified since then'),
  changedAfter: timeSchema.optional().describe('An age or ISO instant: status (ctime) changed since then'),
  minSize: bytes.optional().describe('Bytes, inclusive'),
  maxSize: bytes.optional().describe('Bytes, inclusive'),
  empty: z.boolean().optional().describe('Empty files or directories; false asks for those that are not'),
  owner: account.optional().describe('User name or id'),
  group: account.optional().describe('Group name or id'),
  perm: permSchema.optional(),
  not: z
    .strictObject({ owner: account.optional(), group: account.optional(), perm: permSchema.optional() })
    .optional()
    .describe('None of these may hold'),
  maxDepth: z.int().min(1).max(4_096).optional().describe("1 is a directory's own entries"),
  content: contentSchema.optional().describe('Searches inside files'),
  caseSensitive: z.boolean().optional(),
  sort: z.enum(['largest', 'smallest', 'newest', 'oldest']).optional().describe("The fleet's top `limit` files"),
  limit: hitCount.optional().describe('Hits over all hosts'),
  limitPerHost: hitCount.optional(),
  timeoutSeconds: z.number().positive().max(LIMITS.timeoutSeconds).optional(),
  hash: z.boolean().optional().describe("Adds each file's SHA-256, to compare hosts"),
  totals: z
    .strictObject({ by: z.enum(['host', 'directory']), depth: z.int().min(1).max(32).optional() })
    .optional()
    .describe('File counts and allocated bytes instead of hits, as du'),
  follow: z.boolean().optional().describe('New matching lines from now on, as tail -F'),
};

const fieldsSchema = z.strictObject(queryFields);
export type Query = z.infer<typeof fieldsSchema>;
export type Content = z.infer<typeof contentSchema>;
export type Perm = z.infer<typeof permSchema>;
export type Sort = NonNullable<Query['sort']>;

export function readsContents(query: Pick<Query, 'hash' | 'follow'> & { content?: object }): boolean {
  return Boolean(query.content ?? (query.hash || query.follow));
}

function isReversed(start: string | undefined, end: string | undefined): boolean {
  const now = Date.now();
  return start !== undefined && end !== undefined && toEpochMs(start, now) >= toEpochMs(end, now);
}

function conflictIn(query: Query): string | undefined {
  const { content, totals, follow, sort, hash, type, minSize, maxSize, limit, limitPerHost } = query;
  if (minSize !== undefined && maxSize !== undefined && minSize > maxSize) return 'minSize is above maxSize';
  if (isReversed(query.modifiedAfter, query.modifiedBefore)) return 'modifiedAfter must be earlier than modifiedBefore';
  if (isReversed(content?.since, content?.until)) return 'content.since must be earlier than content.until';
  if (readsContents(query) && (type === 'directory' || type === 'symlink')) {
    return `content, hash and follow read files, so they cannot go with type "${type}"`;
  }
  if (totals && (readsContents(query) || sort || limit || limitPerHost)) {
    return 'totals counts every file, so it cannot go with content, hash, follow, sort or a limit';
  }
  if (follow && (sort || hash || limit || limitPerHost)) return 'follow cannot go with sort, hash or a limit';
  if (follow && content && (content.absent || content.count || content.context || content.maxLines)) {
    return 'follow cannot go with content.absent, count, context or maxLines';
  }
  if (follow && (content?.since || content?.until))
    return 'follow starts now, so it cannot take content.since or until';
  return undefined;
}

export const querySchema = fieldsSchema
  .superRefine((query, context) => {
    const message = conflictIn(query);
    if (message) context.addIssue({ code: 'custom', message });
  })
  .meta({ id: 'Query' });

export const exportFormatSchema = z.enum(['csv', 'ndjson']);
export type ExportFormat = z.infer<typeof exportFormatSchema>;

/** What a request asks to be done with a search's hits, beyond listing them. */
export const actionSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('preview'), line: z.int().min(1).optional() }),
  z.strictObject({ kind: z.literal('download') }),
  z.strictObject({ kind: z.literal('export'), format: exportFormatSchema }),
  z.strictObject({ kind: z.literal('save'), name: text(100) }),
]);
export type Action = z.infer<typeof actionSchema>;
