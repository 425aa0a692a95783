// Usage: node scripts/build.mjs [fleetfind|gateway|agent|engine|web]...  (default: all)
// FLEETFIND_DIST names another output folder; it must be able to reach node_modules.
import { chmod, readdir, readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { bundle, root } from './bundle.mjs';

const dist = resolve(root, process.env.FLEETFIND_DIST ?? 'dist');

/** @type {Record<string, string>} */
const BUNDLES = {
  fleetfind: 'services/cli/src/main.ts',
  gateway: 'services/gateway/src/index.ts',
  agent: 'services/agent/src/index.ts',
  engine: 'libs/search/src/engine-main.ts',
};

/** @param {string} name */
async function buildProgram(name) {
  const input = BUNDLES[name];
  if (!input) throw new Error(`Unknown target "${name}". Choose from: ${Object.keys(BUNDLES).join(', ')}, web.`);
  const file = join(dist, `${name}.js`);
  if (name === 'engine')
    await bundle('libs/search/src/workers/worker-thread.ts', { file: join(dist, 'engine-thread.js') });
  if (name !== 'fleetfind') return bundle(input, { file });
  // The command is split, so that a short run parses only the subcommand that it needs.
  await bundle(input, {
    dir: dist,
    entryFileNames: 'fleetfind.js',
    chunkFileNames: 'cli-[name].js',
    codeSplitting: true,
  });
  await chmod(file, 0o755);
}

async function buildConsole() {
  const vite = await import('vite');
  await vite.build({
    root: join(root, 'web'),
    logLevel: 'warn',
    build: { outDir: join(dist, 'web'), emptyOutDir: true },
  });
  // The gateway serves these as they are, and compresses nothing itself.
  for (const name of await readdir(join(dist, 'web'), { recursive: true })) {
    const file = join(dist, 'web', name);
    if (/\.(js|css|svg)$/.test(name)) await writeFile(`${file}.gz`, gzipSync(await readFile(file), { level: 9 }));
  }
}

const targets = process.argv.length > 2 ? process.argv.slice(2) : [...Object.keys(BUNDLES), 'web'];
await Promise.all(targets.map((name) => (name === 'web' ? buildConsole() : buildProgram(name))));
