import { execFile } from 'node:child_process';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';

async function run(program: string, args: string[], cwd?: string): Promise<string> {
  const { stdout } = await promisify(execFile)(program, args, { cwd, maxBuffer: 64 << 20 });
  return stdout.trim();
}

async function filesEndingIn(dir: string, suffix: string): Promise<string[]> {
  return (await readdir(dir)).filter((name) => name.endsWith(suffix)).map((name) => join(dir, name));
}

async function micromamba(name: string, dir: string): Promise<string> {
  const prefix = join(dir, 'env');
  await run('micromamba', ['create', '-y', '-p', prefix, '--override-channels', '-c', 'conda-forge', name]);
  return prefix;
}

async function apt(name: string, dir: string): Promise<string> {
  const state = join(dir, 'apt');
  await mkdir(join(state, 'lists/partial'), { recursive: true });
  await mkdir(join(state, 'archives/partial'), { recursive: true });
  const privately = [`Dir::State::Lists=${state}/lists`, `Dir::Cache=${state}`, 'Debug::NoLocking=1'].flatMap(
    (option) => ['-o', option],
  );
  await run('apt-get', [...privately, 'update']);
  const downloadOnly = ['install', '-y', '--download-only', '--reinstall', '--no-install-recommends'];
  await run('apt-get', [...privately, ...downloadOnly, ...name.split(' ')]);
  const prefix = join(dir, 'root');
  for (const deb of await filesEndingIn(join(state, 'archives'), '.deb')) await run('dpkg-deb', ['-x', deb, prefix]);
  await rm(state, { recursive: true });
  return prefix;
}

async function dnf(name: string, dir: string): Promise<string> {
  const [downloads, prefix] = [join(dir, 'rpms'), join(dir, 'root')];
  await mkdir(prefix);
  await run('dnf', ['download', '-y', '--resolve', '--destdir', downloads, name]);
  for (const rpm of await filesEndingIn(downloads, '.rpm')) {
    await run('sh', ['-c', 'rpm2cpio "$0" | cpio -idmu --quiet', rpm], prefix);
  }
  await rm(downloads, { recursive: true });
  return prefix;
}

async function brew(name: string): Promise<string> {
  await run('brew', ['install', name]);
  return run('brew', ['--prefix', name]);
}

/**
 * By program name, in the order tried. Each fetches a package and its missing dependencies without root, starts no
 * service, and gives the folder that holds the files. All but Homebrew write only inside `dir`.
 */
export const PACKAGE_MANAGERS = { micromamba, 'apt-get': apt, dnf, brew } satisfies Record<
  string,
  (name: string, dir: string) => Promise<string>
>;
export type PackageManager = keyof typeof PACKAGE_MANAGERS;
