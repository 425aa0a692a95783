import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Dice } from './dice';
import { writeLogs, writeSmallFiles } from './texts';
import { writeDeepTree, writeFlatDirectory, writeServerTree } from './trees';

/** The benchmark's inputs. Each is made when first asked for, and kept for later runs. */
export class DataSets {
  constructor(
    readonly dir: string,
    private readonly seed: number,
    /** Stands in for the tree of 1,000,000 files. */
    private readonly ownTree?: string,
  ) {}

  get million(): string {
    return this.ownTree ?? this.tree(1_000_000);
  }

  /** Trees with another `variant` differ. */
  tree(files: number, variant = 0): string {
    return this.make(`tree-${files}-${variant}`, (root, dice) => writeServerTree(root, files, dice), variant);
  }

  get flat(): string {
    return this.make('flat', (root, dice) => writeFlatDirectory(root, 500_000, dice));
  }

  get deep(): string {
    return this.make('deep', (root, dice) => writeDeepTree(root, 200_000, dice));
  }

  get plainLogs(): string {
    return this.make('plain-logs', (root, dice) => writeLogs(root, 2_048, dice, false));
  }

  get gzippedLogs(): string {
    return this.make('gzipped-logs', (root, dice) => writeLogs(root, 512, dice, true));
  }

  get smallFiles(): string {
    return this.make('small-files', (root, dice) => writeSmallFiles(root, 20_000, dice));
  }

  /** An empty directory, for a case that writes. */
  scratch(name: string): string {
    const path = join(this.dir, `scratch-${name}`);
    rmSync(path, { recursive: true, force: true });
    mkdirSync(path, { recursive: true });
    return path;
  }

  private make(name: string, write: (root: string, dice: Dice) => void, variant = 0): string {
    const path = join(this.dir, `seed-${this.seed}-${name}`);
    if (existsSync(path)) return path;
    console.error(`Writing ${path}`);
    const draft = this.scratch('draft');
    write(draft, new Dice(this.seed * 1_000 + variant));
    renameSync(draft, path);
    // Otherwise the kernel would be writing it out during the timings.
    execFileSync('sync');
    return path;
  }
}
