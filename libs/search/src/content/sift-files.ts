import type { Hit } from '@fleetfind/contracts';
import { hash } from 'node:crypto';
import { constants, fstatSync } from 'node:fs';
import { openIn } from '../access/open-in';
import { holdsSecret } from '../access/secret-contents';
import type { BytePath } from '../paths/byte-path';
import { toHit } from '../results/to-hit';
import type { DirectoryCursor, FileStatus } from '../sys/directory-cursor';
import { linux, type NativeBuffer } from '../sys/linux';

/** A larger file is worth starting ripgrep for, with others. */
export const SMALL_FILE_BYTES = 256 * 1024;

export interface SiftJob {
  /** Real paths on local mounts, parted by NULs. */
  paths: string;
  /** A regular expression over bytes for how a packed or wide file starts. */
  notPlain: string;
  /** Either a regular expression over bytes for what could match, or the paths to report each file's hash under. */
  wanted: { needles: string } | { hashesAs: string };
}

export interface Sifted {
  /** The indexes of the files that need a proper look. */
  kept: number[];
  hits: Hit[];
}

let buffer: NativeBuffer | undefined;

/**
 * Runs on a worker thread, since small files cost more to open than to search. It settles the plain, small files
 * that hold no secret: by their hash, or by their having no needle.
 */
export function siftFiles(
  { cursor, proceed }: { cursor: DirectoryCursor; proceed: () => boolean },
  { paths, notPlain, wanted }: SiftJob,
): Sifted {
  const realPaths = paths.split('\0');
  const system = linux;
  if (!system) return { kept: [...realPaths.keys()], hits: [] };
  const sifted: Sifted = { kept: [], hits: [] };
  const oddStart = new RegExp(notPlain);
  const needle = 'needles' in wanted ? new RegExp(wanted.needles) : undefined;
  const shownPaths = 'hashesAs' in wanted ? wanted.hashesAs.split('\0') : [];
  const { bytes, address } = (buffer ??= system.allocate(SMALL_FILE_BYTES + 1));
  const isSmall = ({ mode, nlink, size }: FileStatus): boolean =>
    (mode & constants.S_IFMT) === constants.S_IFREG && nlink === 1 && size <= SMALL_FILE_BYTES;

  const settles = (fd: number, index: number): boolean => {
    // What is reported must be of the very file that was opened.
    const status = needle ? cursor.status : fstatSync(fd);
    const { size } = status;
    if (!isSmall(status) || system.call(system.abi.calls.read, fd, address, size + 1) !== size) return false;
    const text = bytes.toString('latin1', 0, size);
    if (needle?.test(text) || oddStart.test(text) || holdsSecret(text)) return false;
    if (!needle)
      sifted.hits.push(toHit(shownPaths[index]!, status, { sha256: hash('sha256', bytes.subarray(0, size)) }));
    return true;
  };

  /** With its last slash. */
  let entered: BytePath | undefined;
  const isSettled = (path: BytePath, index: number): boolean => {
    const isBeside = entered && path.startsWith(entered) && !path.includes('/', entered.length);
    if (!isBeside) {
      const directory = path.slice(0, path.lastIndexOf('/') + 1);
      entered = cursor.enter(directory.slice(0, -1) || '/', 'stat') ? undefined : directory;
    }
    if (!entered) return false;
    const name = path.slice(entered.length);
    if (needle && (cursor.stat(name) || !isSmall(cursor.status))) return false;
    const fd = openIn(system, cursor.fd!, name);
    if (fd < 0) return false;
    try {
      return settles(fd, index);
    } catch {
      return false;
    } finally {
      system.call(system.abi.calls.close, fd);
    }
  };
  realPaths.forEach((path, index) => {
    if (!proceed() || !isSettled(path, index)) sifted.kept.push(index);
  });
  return sifted;
}
