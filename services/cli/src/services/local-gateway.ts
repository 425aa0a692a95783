import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { defaultUpDir } from './default-dirs';
import { readIfPresent, writePrivately } from './private-files';

export interface LocalGateway {
  url: string;
  token: string;
  /** PEM. */
  ca?: string;
}

const RUNNING_FILE = 'running.json';

function isOurProcess(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Lets this user's commands find the gateway. Gives the function that withdraws it. */
export async function announceGateway(dataDir: string, gateway: LocalGateway): Promise<() => Promise<void>> {
  const file = join(dataDir, RUNNING_FILE);
  await writePrivately(file, JSON.stringify({ ...gateway, pid: process.pid }));
  return () => rm(file, { force: true });
}

/** This user's running `fleetfind up`. One that was killed is none: another program may have its port by now. */
export async function localGateway(
  dataDir = process.env['FLEETFIND_DATA_DIR'] || defaultUpDir(),
): Promise<LocalGateway | undefined> {
  const text = await readIfPresent(join(dataDir, RUNNING_FILE));
  if (!text) return undefined;
  const { pid, ...gateway } = JSON.parse(text) as LocalGateway & { pid: number };
  return isOurProcess(pid) ? gateway : undefined;
}
