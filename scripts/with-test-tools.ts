// Usage: node scripts/run-ts.mjs scripts/with-test-tools.ts COMMAND [ARGUMENT]...
// Runs a command with the programs that tests start on its PATH, fetching those that are missing, without root.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, dirname } from 'node:path';
import { messageOf } from '@fleetfind/contracts';
import { obtainProgram, obtainRedisProgram, type ProgramSource } from '@fleetfind/redis-server';

function plain(name: string, debianPackage = name): ProgramSource {
  return {
    names: [name],
    packages: { 'apt-get': [debianPackage], dnf: [name], brew: [name] },
    remedy: `Install ${name}.`,
  };
}

const TOOLS: ProgramSource[] = [
  {
    names: ['chromium', 'chromium-browser', 'google-chrome'],
    packages: { 'apt-get': ['chromium fonts-dejavu-core'], dnf: ['chromium'] },
    folders: ['usr/lib/chromium', 'usr/lib64/chromium-browser'],
    variables: { FONTCONFIG_PATH: 'etc/fonts', XDG_DATA_HOME: 'usr/share' },
    remedy: 'Install Chromium or Chrome, and put it on PATH.',
  },
  plain('nginx'),
  plain('zstd'),
  plain('xz', 'xz-utils'),
  plain('bzip2'),
];

const [command, ...args] = process.argv.slice(2);
if (!command) throw new Error('Name the command to run.');

let path = [process.env['PATH'], '/usr/sbin', '/sbin'].join(delimiter);
process.env['PATH'] = path;
const obtainers = [obtainRedisProgram, ...TOOLS.map((tool) => obtainProgram.bind(undefined, tool))];
for (const obtain of obtainers) {
  try {
    const folder = dirname(await obtain(console.error));
    if (!path.split(delimiter).includes(folder)) path = folder + delimiter + path;
  } catch (error) {
    console.error(`${messageOf(error)}\nThe tests that need it will fail.`);
  }
}

const child = spawn(command, args, { stdio: 'inherit', env: { ...process.env, PATH: path } });
process.on('SIGTERM', () => child.kill());
const [status] = await once(child, 'exit');
process.exitCode = status ?? 1;
