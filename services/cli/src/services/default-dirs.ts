import { homedir } from 'node:os';
import { join } from 'node:path';

function dataHome(): string {
  return process.env['XDG_DATA_HOME'] || join(homedir(), '.local/share');
}

export function defaultUpDir(): string {
  return join(dataHome(), 'fleetfind');
}

export function defaultAgentDir(): string {
  return join(dataHome(), 'fleetfind-agent');
}

export const BACKUP_PREFIX = 'fleetfind-backup-';

/** Any user's default data directories, and backups wherever they lie: they hold tokens and past results. */
export const OWN_DATA_GLOBS = ['.local/share/fleetfind/**', '.local/share/fleetfind-agent/**', `${BACKUP_PREFIX}*/**`];
