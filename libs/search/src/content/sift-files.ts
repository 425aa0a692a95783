import type { Hit } from '@fleetfind/contracts';
import { hash } from 'node:crypto';
import { constants, fstatSync, readSync } from 'node:fs';
import { openIn } from '../access/open-in';
import { holdsSecret } from '../access/secret-contents';
import { baseName, parentOf, type BytePath } from '../paths/byte-path';
import { toHit } from '../results/to-hit';
import type { DirectoryCursor, FileStatus } from '../sys/directory-cursor';
import { linux } from '../sys/linux';

export interface SiftJob {
  /** Real paths on local mounts, parted by NULs. */
  paths: string;
  /** A regular expression over bytes for how a packed or wide file starts. */
  notPlain: string;
  mostBytes: number;
  /** Either a regular expression over bytes for what could match, or the paths to report each file's hash under. */
  wanted: { needles: string } | { hashesAs: string };
}

export interface Sifted {
  /** The indexes of the files that need a proper look. */
  kept: number[];
  hits: Hit[];
}

/**
 * Runs on a worker thread, since small files cost more to open than to search. It settles the plain, small files
 * that hold no secret: by their hash, or by their having no needle.
 */
export function siftFiles(
  { cursor, proceed }: { cursor: DirectoryCursor; proceed: () => boolean },
  { paths, notPlain, mostBytes, wanted }: SiftJob,
): Sifted {
  const sifted: Sifted = { kept: [], hits: [] };
  const oddStart = new RegExp(notPlain);
  const needle = 'needles' in wanted ? new RegExp(wanted.needles) : undefined;
  const shownPaths = 'hashesAs' in wanted ? wanted.hashesAs.split('\0') : [];
  const buffer = Buffer.allocUnsafe(mostBytes + 1);
  const isSmall = ({ mode, nlink, size }: FileStatus): boolean =>
    (mode & constants.S_IFMT) === constants.S_IFREG && nlink === 1 && size <= mostBytes;

  const settles = (fd: number, index: number): boolean => {
    // What is reported must be of the very file that was opened.
    const status = needle ? cursor.status : fstatSync(fd);
    const { size } = status;
    if (!isSmall(status) || readSync(fd, buffer, 0, size + 1, 0) !== size) return false;
    const text = buffer.toString('latin1', 0, size);
    if (needle?.test(text) || oddStart.test(text) || holdsSecret(text)) return false;
    if (!needle)
      sifted.hits.push(toHit(shownPaths[index]!, status, { sha256: hash('sha256', buffer.subarray(0, size)) }));
    return true;
  };

  let entered: BytePath | undefined;
  const isSettled = (path: BytePath, index: number): boolean => {
    const directory = parentOf(path);
    const name = baseName(path);
    if (directory !== entered) entered = cursor.enter(directory, 'stat') ? undefined : directory;
    if (!linux || !entered || (needle && (cursor.stat(name) || !isSmall(cursor.status)))) return false;
    const fd = openIn(linux, cursor.fd!, name);
    if (fd < 0) return false;
    try {
      return settles(fd, index);
    } catch {
      return false;
    } finally {
      linux.call(linux.abi.calls.close, fd);
    }
  };
  paths.split('\0').forEach((path, index) => {
    if (!proceed() || !isSettled(path, index)) sifted.kept.push(index);
  });
  return sifted;
}
