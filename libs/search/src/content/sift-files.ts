import { constants, readSync } from 'node:fs';
import { openIn } from '../access/open-in';
import { holdsSecret } from '../access/secret-contents';
import { baseName, parentOf, type BytePath } from '../paths/byte-path';
import type { DirectoryCursor } from '../sys/directory-cursor';
import { linux } from '../sys/linux';

export interface SiftJob {
  /** Real paths on local mounts, each followed by a NUL. */
  paths: string;
  /** Regular expressions over bytes: what could match, and how a compressed or wide file starts. */
  needles: string;
  notPlain: string;
  mostBytes: number;
}

/**
 * Runs on a worker thread, since small files cost more to open than to search. Returns the indexes of the files
 * that need a proper look: all but the plain, small ones that were read whole and show nothing.
 */
export function siftFiles(
  { cursor, proceed }: { cursor: DirectoryCursor; proceed: () => boolean },
  { paths, needles, notPlain, mostBytes }: SiftJob,
): number[] {
  const [needle, oddStart] = [new RegExp(needles), new RegExp(notPlain)];
  const buffer = Buffer.allocUnsafe(mostBytes + 1);
  let entered: BytePath | undefined;
  const showsNothing = (path: BytePath): boolean => {
    const directory = parentOf(path);
    const name = baseName(path);
    if (directory !== entered) entered = cursor.enter(directory, 'stat') ? undefined : directory;
    if (!linux || !entered || cursor.stat(name)) return false;
    const { mode, nlink, size } = cursor.status;
    if ((mode & constants.S_IFMT) !== constants.S_IFREG || nlink > 1 || size > mostBytes) return false;
    const fd = openIn(linux, cursor.fd!, name);
    if (fd < 0) return false;
    try {
      if (readSync(fd, buffer, 0, size + 1, 0) !== size) return false;
      const text = buffer.toString('latin1', 0, size);
      return !needle.test(text) && !oddStart.test(text) && !holdsSecret(text);
    } catch {
      return false;
    } finally {
      linux.call(linux.abi.calls.close, fd);
    }
  };
  const kept: number[] = [];
  for (const [index, path] of paths.split('\0').slice(0, -1).entries())
    if (!proceed() || !showsNothing(path)) kept.push(index);
  return kept;
}
