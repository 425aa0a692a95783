import type { Labels } from '@fleetfind/contracts';
import type { EngineSettings } from '@fleetfind/search';
import { lstatSync } from 'node:fs';
import { posix, resolve } from 'node:path';

export interface AgentSettings extends Pick<EngineSettings, 'secrets' | 'cache'> {
  dataDir: string;
  /** The gateway's URL. Needed only to enrol. */
  join?: string;
  joinToken?: string;
  /** Default: the machine's host name. */
  name?: string;
  roots?: string[];
  /** Used only when enrolling. */
  labels?: Labels;
  /** Holds until an admin sets another. */
  concurrency?: number;
  privatePaths?: string[];
  /** Stand in for what enrolment gave. */
  redisUrl?: string;
  redisCa?: string;
  gatewayCa?: string;
  logLevel?: string;
}

const DEFAULT_ROOTS = [
  '/etc',
  '/home',
  '/data',
  '/opt',
  '/srv',
  '/usr/local',
  '/var/log',
  '/var/www',
  '/usr/lib/os-release',
];

export function rootsOf({ roots }: AgentSettings): string[] {
  if (!roots?.length) return DEFAULT_ROOTS.filter((root) => lstatSync(root, { throwIfNoEntry: false }));
  const absolute = [...new Set(roots.map((root) => resolve(root)))];
  if (absolute.includes(posix.sep)) throw new Error('"/" cannot be a root. Name the directories that may be searched.');
  return absolute;
}
