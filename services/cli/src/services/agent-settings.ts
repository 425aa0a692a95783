import { readFile, stat } from 'node:fs/promises';
import { dirname, isAbsolute, resolve } from 'node:path';
import type { AgentSettings } from '@fleetfind/agent';
import {
  concurrencySchema,
  describeIssues,
  hostNameSchema,
  labelsSchema,
  messageOf,
  type Labels,
} from '@fleetfind/contracts';
import { parse } from 'yaml';
import { z } from 'zod';
import { LOG_LEVELS } from '../flags/values';
import { defaultAgentDir, defaultUpDir, OWN_DATA_GLOBS } from './default-dirs';
import { redisCaFromEnvironment } from './server-settings';

export interface HostFlags {
  config?: string;
  dataDir?: string;
  join?: string;
  name?: string;
  root?: string[];
  label?: Labels;
  concurrency?: string;
  logLevel?: string;
}

const count = z.string().regex(/^\d+$/, 'must be a whole number').transform(Number);
const absolutePath = z.string().refine(isAbsolute, 'must be an absolute path');
const globs = z.array(z.string().min(1)).optional();

/** Every scalar arrives as text, so that the label `version: 1.10` stays 1.10. */
const settingsSchema = z
  .strictObject({
    join: z.url({ protocol: /^https?$/, error: 'must be a URL such as https://find.example.com' }),
    name: hostNameSchema,
    dataDir: z.string(),
    roots: z.array(absolutePath).min(1, 'must name a directory; leave the key out for the default roots'),
    labels: labelsSchema,
    concurrency: count.pipe(concurrencySchema),
    secrets: z.strictObject({ add: globs, allow: globs }),
    cache: z.strictObject({ maxEntries: count.optional(), maxWatches: count.optional() }),
    redisUrl: z.url({ protocol: /^rediss?$/ }),
    logLevel: z.enum(LOG_LEVELS),
  })
  .partial();
type Settings = z.infer<typeof settingsSchema>;

/** Where any fleetfind on this machine keeps tokens by default. An agent withholds them all, not only its own. */
const SYSTEM_DIRS = ['/etc/fleetfind', '/var/lib/fleetfind', '/var/lib/fleetfind-agent'];

function checked(source: string, values: unknown): Settings {
  const result = settingsSchema.safeParse(values);
  if (!result.success) throw new Error(`${source}: ${describeIssues(result.error)}`);
  return result.data;
}

/** A key whose items are all commented out is as good as absent, but for `roots`, where that would widen the search. */
function withoutBlanks(key: unknown, value: unknown): unknown {
  if (value !== '' || typeof key !== 'string' || /^\d+$/.test(key)) return value;
  return key === 'roots' ? [] : undefined;
}

async function readConfigFile(file: string): Promise<Settings> {
  let values: unknown;
  try {
    values = parse(await readFile(file, 'utf8'), withoutBlanks, { schema: 'failsafe' });
  } catch (error) {
    throw new Error(`Cannot read the configuration file ${file}: ${messageOf(error)}`);
  }
  const settings = checked(file, values ?? {});
  return { ...settings, dataDir: settings.dataDir && resolve(dirname(file), settings.dataDir) };
}

function readFlags({ join, name, dataDir, root, label: labels, concurrency, logLevel }: HostFlags): Settings {
  // An unset shell variable must not turn into the current directory.
  if (root?.includes('')) throw new Error('--root is empty. Give it a directory.');
  const roots = root?.map((path) => resolve(path));
  const given = Object.entries({ join, name, dataDir: dataDir || undefined, roots, labels, concurrency, logLevel });
  return checked('Bad flag', Object.fromEntries(given.filter(([, value]) => value !== undefined)));
}

/** Flags win over the and both over the configuration file. Labels add up. */
export async function agentSettings(flags: HostFlags): Promise<AgentSettings> {
  const configFile = flags.config && resolve(flags.config);
  const file = configFile ? await readConfigFile(configFile) : {};
  const given = readFlags(flags);
  const dataDir = resolve(given.dataDir ?? file.dataDir ?? defaultAgentDir());
  return {
    ...file,
    ...given,
    dataDir,
    labels: { ...file.labels, ...given.labels },
    secrets: { ...file.secrets, add: [...OWN_DATA_GLOBS, ...(file.secrets?.add ?? [])] },
    joinToken: process.env.FLEETFIND_JOIN_TOKEN,
    redisCa: await redisCaFromEnvironment(),
    privatePaths: [dataDir, ...(configFile ? [configFile] : []), defaultUpDir(), defaultAgentDir(), ...SYSTEM_DIRS],
  };
}

/** Neither fatal nor awaited: a root may be mounted later, or lie on a mount that hangs. */
export function noteMissingRoots({ roots = [] }: AgentSettings): void {
  for (const root of roots) {
    stat(root).catch((error: unknown) => console.error(`A root cannot be searched for now: ${messageOf(error)}`));
  }
}
