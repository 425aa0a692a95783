import type { Directory } from '../cache/directory';
import type { BytePath } from '../paths/byte-path';

/** Directories that a walk lists ahead of their turn, and must then pass over. */
export class HeadStart {
  private readonly waiting: Directory[];
  private readonly paths = new Set<BytePath>();
  /** Spares hashing the path of nearly every other directory. */
  private readonly names = new Set<BytePath>();

  /** `reaches` tells whether the walk would come to a directory, and use the listing that it has now. */
  constructor(
    directories: Iterable<Directory>,
    private readonly reaches: (directory: Directory) => boolean,
    private readonly pathOf: (directory: Directory) => BytePath,
  ) {
    this.waiting = [...directories];
  }

  take(): Directory | undefined {
    for (let directory = this.waiting.pop(); directory; directory = this.waiting.pop()) {
      if (!this.reaches(directory) || this.hasTaken(directory)) continue;
      this.names.add(directory.name);
      this.paths.add(this.pathOf(directory));
      return directory;
    }
    return undefined;
  }

  /** By path, since another search may have replaced the listing meanwhile. */
  hasTaken(directory: Directory): boolean {
    return this.names.size > 0 && this.names.has(directory.name) && this.paths.has(this.pathOf(directory));
  }
}
