import { fileRequestSchema, LIMITS, queryFields, querySchema } from '@fleetfind/contracts';
import { z } from 'zod';

const READ_LINES = 100;

/** What a model or an MCP client may call. None of them changes anything. */
export const TOOLS = {
  search_files: {
    title: 'Search files',
    description:
      'Finds files on the hosts by name, time, size, owner or content; compares them (hash); sums disk usage ' +
      '(totals). All fields are optional and combine with AND; a list means any of.',
    // A copy without the schema's id, which would turn its JSON Schema into a $ref that many clients cannot follow.
    schema: querySchema.safeExtend({}),
  },
  list_hosts: {
    title: 'List hosts',
    description: 'Lists the hosts with their labels and searchable roots, and whether each is online.',
    schema: z.strictObject({ hosts: queryFields.hosts.describe('Selectors, as in search_files') }),
  },
  read_file: {
    title: 'Read a file',
    description: 'Reads lines of one text file on one host. Compressed logs are read as text. Secrets are refused.',
    schema: fileRequestSchema.extend({
      pathBytes: fileRequestSchema.shape.pathBytes.describe("A hit's fileBytes, if it has that"),
      line: z.int().min(1).default(1).describe('The first line to read'),
      lines: z.int().min(1).max(LIMITS.previewLines).default(READ_LINES).describe('How many lines to read'),
    }),
  },
} as const;

export type ListHostsInput = z.infer<typeof TOOLS.list_hosts.schema>;
export type ReadFileInput = z.infer<typeof TOOLS.read_file.schema>;
