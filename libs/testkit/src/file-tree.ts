import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const made: string[] = [];

/** Writes files below a new temporary directory and returns its real path. A name ending in "/" is a directory. */
export function makeTree(files: Record<string, string | Buffer> = {}): string {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'fleetfind-tree-')));
  made.push(root);
  for (const [name, content] of Object.entries(files)) {
    const path = join(root, name);
    const isDirectory = name.endsWith('/');
    mkdirSync(isDirectory ? path : dirname(path), { recursive: true });
    if (!isDirectory) writeFileSync(path, content);
  }
  return root;
}

/** Removes every tree made so far: `afterAll(removeTrees)`. */
export function removeTrees(): void {
  for (const root of made.splice(0)) rmSync(root, { recursive: true, force: true });
}
