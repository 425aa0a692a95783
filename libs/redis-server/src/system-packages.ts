import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import { FleetfindError, messageOf } from '@fleetfind/contracts';
import { quote } from 'shlex';
import { lockFile } from './file-lock';
import { PACKAGE_MANAGERS, type PackageManager } from './package-managers';

export interface ProgramSource {
  /** The names that the program goes by, best first. */
  names: [string, ...string[]];
  /** Alternative packages that hold it, best first. */
  packages: Partial<Record<PackageManager, string[]>>;
  /** Where else a package may keep it, as `usr/lib/chromium`; searched before the usual folders. */
  folders?: string[];
  /** Variables that lead an unpacked copy to folders of its packages. */
  variables?: Record<string, string>;
  /** Throws the reason why a copy will not do. */
  check?(program: string): Promise<unknown>;
  /** How to install it by hand. */
  remedy: string;
}

const PROGRAM_FOLDERS = ['bin', 'sbin', 'usr/bin', 'usr/sbin'];
const DOWNLOAD_WAIT_MS = 15 * 60_000;

function cacheDir(): string {
  return join(process.env['XDG_CACHE_HOME'] || join(homedir(), '.cache'), 'fleetfind');
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function programsIn(folders: string[], names: string[]): string[] {
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).filter(isProgram);
}

function pathFolders(): string[] {
  return (process.env['PATH'] ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
}

export function findOnPath(...names: string[]): string | undefined {
  return programsIn(pathFolders(), names)[0];
}

/** A copy obtained earlier comes first: a program installed since then may not read its data. */
async function findProgram(source: ProgramSource): Promise<string | undefined> {
  const obtained = programsIn([join(cacheDir(), 'bin')], source.names);
  for (const program of [...obtained, ...programsIn(pathFolders(), source.names)]) {
    const passed = await Promise.resolve(source.check?.(program)).then(
      () => true,
      () => false,
    );
    if (passed) return program;
  }
  return undefined;
}

/** A script that shows an unpacked program the libraries and data that came with it. */
async function launcherOf(program: string, prefix: string, { variables = {} }: ProgramSource): Promise<string> {
  const entries = await readdir(prefix, { recursive: true, withFileTypes: true });
  const libraries = entries.filter(({ name }) => /^lib.*\.so\b/.test(name)).map(({ parentPath }) => parentPath);
  const data = Object.entries(variables).map(([name, folder]) => [name, join(prefix, folder)] as const);
  const exports = [
    ...(libraries.length > 0 ? [['LD_LIBRARY_PATH', [...new Set(libraries)].join(delimiter)] as const] : []),
    ...data.filter(([, folder]) => existsSync(folder)),
  ].map(([name, value]) => `export ${name}=${quote(value)}\n`);
  return `#!/bin/sh\n${exports.join('')}exec ${quote(program)} "$@"\n`;
}

async function unpack(source: ProgramSource, manager: PackageManager, name: string): Promise<string> {
  const dir = join(cacheDir(), 'packages', source.names[0]);
  await rm(dir, { recursive: true, force: true });
  await mkdir(dir, { recursive: true });
  const prefix = await PACKAGE_MANAGERS[manager](name, dir);
  const folders = [...(source.folders ?? []), ...PROGRAM_FOLDERS].map((folder) => join(prefix, folder));
  const [program] = programsIn(folders, source.names);
  if (!program) throw new Error(`the package holds no ${source.names[0]}`);

  const draft = join(dir, 'launcher');
  await writeFile(draft, await launcherOf(program, prefix, source), { mode: 0o755 });
  await source.check?.(draft);
  const launcher = join(cacheDir(), 'bin', source.names[0]);
  await rename(draft, launcher);
  return launcher;
}

async function download(source: ProgramSource, report?: (line: string) => void): Promise<string> {
  const failures: string[] = [];
  for (const manager of Object.keys(PACKAGE_MANAGERS) as PackageManager[]) {
    if (!findOnPath(manager)) continue;
    for (const name of source.packages[manager] ?? []) {
      report?.(`Fetching ${name} with ${manager} into ${cacheDir()} (only this once)`);
      try {
        return await unpack(source, manager, name);
      } catch (error) {
        failures.push(`\n  ${manager}, ${name}: ${messageOf(error).trim().split('\n').at(-1)}`);
      }
    }
  }
  const message = `Found no usable ${source.names.join(' or ')}, and could not fetch one. ${source.remedy}`;
  throw new FleetfindError(500, 'program-missing', message + failures.join(''));
}

/** The path of a program: one that is installed, or else one unpacked into the user's cache, without root. */
export async function obtainProgram(source: ProgramSource, report?: (line: string) => void): Promise<string> {
  const installed = await findProgram(source);
  if (installed) return installed;
  await mkdir(join(cacheDir(), 'bin'), { recursive: true });
  const lock = await lockFile(join(cacheDir(), 'lock'), DOWNLOAD_WAIT_MS);
  if (!lock) throw new FleetfindError(500, 'cache-busy', `Another download holds ${cacheDir()}. Try again later.`);
  try {
    return (await findProgram(source)) ?? (await download(source, report));
  } finally {
    await lock.close();
  }
}
