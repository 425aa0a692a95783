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
