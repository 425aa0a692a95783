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

/** On Linux, the clock tick at which a process began. It tells apart two that had the same id, as after a reboot. */
async function startOf(pid: number): Promise<string | undefined> {
  const stat = await readIfPresent(`/proc/${pid}/stat`);
  return stat?.slice(stat.lastIndexOf(')')).split(' ')[20];
}

/** Lets this user's commands find the gateway. Gives the function that withdraws it. */
export async function announceGateway(dataDir: string, gateway: LocalGateway): Promise<() => Promise<void>> {
  const file = join(dataDir, RUNNING_FILE);
  await writePrivately(file, JSON.stringify({ ...gateway, pid: process.pid, start: await startOf(process.pid) }));
  return () => rm(file, { force: true });
}

/** This user's running `fleetfind up`. One that was killed is none: another program may have its port by now. */
export async function localGateway(
  dataDir = process.env['FLEETFIND_DATA_DIR'] || defaultUpDir(),
): Promise<LocalGateway | undefined> {
  const text = await readIfPresent(join(dataDir, RUNNING_FILE));
  if (!text) return undefined;
  const { pid, start, ...gateway } = JSON.parse(text) as LocalGateway & { pid: number; start?: string };
  return isOurProcess(pid) && (await startOf(pid)) === start ? gateway : undefined;
}
