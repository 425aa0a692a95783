import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { obtainProgram, type ProgramSource } from './system-packages';

async function checkVersion(program: string): Promise<void> {
  const { stdout } = await promisify(execFile)(program, ['--version']);
  const [, major = '0', minor = '0'] = /\bv=(\d+)\.(\d+)/.exec(stdout) ?? [];
  if (Number(major) * 1_000 + Number(minor) < 6_002) throw new Error(`version ${major}.${minor} is older than 6.2`);
}

const REDIS: ProgramSource = {
  names: ['valkey-server', 'redis-server'],
  packages: {
    micromamba: ['valkey-server'],
    'apt-get': ['redis-server redis-tools', 'valkey-server valkey-tools'],
    dnf: ['valkey', 'redis'],
    brew: ['valkey'],
  },
  check: checkVersion,
  remedy:
    'Install Redis 6.2 or later, or Valkey (apt install redis-server; dnf install valkey or redis; on EL8, ' +
    'dnf module install redis:6; brew install valkey), or set FLEETFIND_REDIS_URL to a server that you run.',
};

/** A restart must use the server that wrote the data. */
let chosen: string | undefined;

export async function obtainRedisProgram(report?: (line: string) => void): Promise<string> {
  return (chosen ??= await obtainProgram(REDIS, report));
}
