// Installs the locked packages unless they are there. It runs before any of them, so it imports only from Node.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

/**
 * @param {string} lockFile
 * @returns {Record<string, {version?: string, optional?: boolean}>}
 */
function packagesIn(lockFile) {
  const path = join(root, lockFile);
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {};
}

function isInstalled() {
  const installed = packagesIn('node_modules/.package-lock.json');
  return Object.entries(packagesIn('package-lock.json')).every(
    ([path, { version, optional }]) =>
      !path.includes('node_modules/') || optional || (path in installed && installed[path]?.version === version),
  );
}

const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`fleetfind needs Node 20.19 or later, and this is ${process.version}. See https://nodejs.org.`);
  process.exit(2);
}

if (!isInstalled()) {
  console.error('Installing the npm packages that the build needs (only this once)');
  // The flags undo what `npm install --global`, `npm pack --dry-run` or NODE_ENV=production would pass on.
  const flags = ['--global=false', '--dry-run=false', '--include=dev', '--include=optional', `--prefix=${root}`];
  const install = ['install', '--no-save', '--ignore-scripts', '--loglevel=error', ...flags];
  process.exitCode = spawnSync('npm', install, { cwd: root, stdio: ['ignore', 2, 2] }).status ?? 1;
}
