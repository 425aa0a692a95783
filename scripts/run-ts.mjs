// Usage: node scripts/run-ts.mjs FILE.ts [ARGUMENT]...
// Bundles one TypeScript program into .cache/run/ and runs it in this process, so signals and IPC reach it directly.
// Its import.meta.url names the bundle, two folders below the checkout.
import { rename } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { bundle, root } from './bundle.mjs';

const [source] = process.argv.splice(2, 1);
if (!source) throw new Error('Usage: node scripts/run-ts.mjs FILE.ts [ARGUMENT]...');

const input = resolve(source);
const program = join(root, '.cache/run', `${relative(root, input).replaceAll('/', '-')}.mjs`);
// Several copies of one program may start at once.
const draft = `${program}.${process.pid}`;
await bundle(input, { file: draft }, ['playwright-core', 'rolldown', 'vite']);
await rename(draft, program);
process.argv[1] = program;
await import(pathToFileURL(program).href);
