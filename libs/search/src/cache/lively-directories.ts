import type { Directory } from './directory';

const MOST_REMEMBERED = 10_000;

/**
 * Where searches have lately come across recently written files, latest last. On a server these stay the same few
 * places, so a search for a few recent files looks there first. This decides only the order of a walk.
 */
export class LivelyDirectories {
  private readonly directories = new Set<Directory>();

  note(directory: Directory | undefined): void {
    const { directories } = this;
    if (!directory?.cached) return;
    directories.delete(directory);
    directories.add(directory);
    // Half go at once: a Set finds its oldest member slowly while many before it have been deleted.
    if (directories.size <= MOST_REMEMBERED) return;
    for (const old of [...directories].slice(0, MOST_REMEMBERED / 2)) directories.delete(old);
  }

  [Symbol.iterator](): Iterator<Directory> {
    return this.directories.values();
  }
}
