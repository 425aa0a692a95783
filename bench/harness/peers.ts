import { findOnPath } from '@fleetfind/redis-server';
import { execFileSync } from 'node:child_process';
import { delimiter, join } from 'node:path';

const FROM_CONDA = { fd: 'fd-find', rg: 'ripgrep', ugrep: 'ugrep' };
const FROM_SYSTEM = 'plocate clustershell openssh-server ansible-core';

/** Puts current releases of fd, ripgrep and ugrep first on PATH, since distributions ship old ones. */
export function preparePeers(dir: string): string {
  process.env['PATH'] = [join(dir, 'bin'), process.env['PATH'], '/usr/sbin'].join(delimiter);
  const programs = Object.keys(FROM_CONDA);
  if (findOnPath('micromamba') && !programs.every((program) => findOnPath(program)?.startsWith(dir))) {
    const create = [
      'create',
      '-y',
      '-q',
      '-p',
      dir,
      '--override-channels',
      '-c',
      'conda-forge',
      ...Object.values(FROM_CONDA),
    ];
    execFileSync('micromamba', create, { stdio: ['ignore', 2, 2] });
  }
  requirePeers(...programs);
  const versionOf = (program: string): string =>
    /\d+(\.\d+)+/.exec(execFileSync(program, ['--version'], { encoding: 'utf8' }))?.[0] ?? '';
  return [...programs, 'find', 'grep'].map((program) => `${program} ${versionOf(program)}`).join(', ');
}

export function requirePeers(...programs: string[]): void {
  const missing = programs.filter((program) => !findOnPath(program));
  if (!missing.length) return;
  throw new Error(
    `Not on PATH: ${missing.join(', ')}. micromamba supplies fd, rg and ugrep; the other peers are the packages ${FROM_SYSTEM}.`,
  );
}
