import { signatureOf, type Segment } from '../names/segment';
import { ALWAYS, type Directory } from './directory';

/** Small enough that a change costs a search little, and large enough that few directories stay outside. */
const MOST_DIRECTORIES = 512;

/** A small tree of silently watched directories, laid out flat, so that a walk need not visit each to rule it out. */
export class Digest {
  /** Their segments in the order of a walk, each with its directory. */
  segments: Segment[] = [];
  owners: Directory[] = [];
  /** The segments' signatures, one after another. */
  signatures: string;
  size = 0;
  count = 0;
  deepest = 0;
  /** Unset for good once anything in the tree has changed. */
  top: Directory | undefined;

  constructor(top: Directory) {
    this.top = top;
    for (const left = [top]; left.length > 0; this.size++) {
      const directory = left.pop()!;
      directory.digest?.spoil();
      directory.digest = this;
      this.count += directory.count;
      this.deepest = Math.max(this.deepest, directory.depth);
      const { segments, children } = directory;
      for (const segment of typeof segments === 'string' ? [segments] : segments) {
        this.segments.push(segment);
        this.owners.push(directory);
      }
      for (let index = children.length - 1; index >= 0; index--) left.push(children[index]!);
    }
    this.signatures = this.segments.map(signatureOf).join('');
  }

  spoil(): void {
    if (!this.top) return;
    this.top = undefined;
    this.segments = [];
    this.owners = [];
    this.signatures = '';
  }
}

/** Gives a digest to each largest tree below `top` that can have one. */
export function digestTree(top: Directory): void {
  const open = [{ directory: top, sizes: [] as number[] }];
  for (let step = open.at(-1); step; step = open.at(-1)) {
    const { directory, sizes } = step;
    const child = directory.children[sizes.length];
    if (child) {
      if (child.digest?.top === child) sizes.push(child.digest.size);
      else if (child.children.length === 0) sizes.push(ownSize(child));
      else open.push({ directory: child, sizes: [] });
      continue;
    }
    open.pop();
    const size = sizes.reduce((sum, below) => sum + below, directory === top ? Infinity : ownSize(directory));
    open.at(-1)?.sizes.push(size);
    if (size <= MOST_DIRECTORIES) continue;
    directory.children.forEach((below, index) => {
      const fits = sizes[index]! > 1 && sizes[index]! <= MOST_DIRECTORIES;
      if (fits && below.digest?.top !== below) below.digest = new Digest(below);
    });
  }
}

function ownSize(directory: Directory): number {
  return directory.trueAt === ALWAYS ? 1 : Infinity;
}
