import type { Hit } from '@fleetfind/contracts';
import { hash } from 'node:crypto';
import { fstatSync } from 'node:fs';
import { openIn } from '../access/open-in';
import { holdsSecret } from '../access/secret-contents';
import type { BytePath } from '../paths/byte-path';
import { toHit } from '../results/to-hit';
import type { DirectoryCursor } from '../sys/directory-cursor';
import { linux } from '../sys/linux';
import { SmallFileReader } from './small-file';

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

let reader: SmallFileReader | undefined;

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
  const files = (reader ??= new SmallFileReader(system));

  const settles = (fd: number, index: number): boolean => {
    const size = files.read(fd);
    if (size === undefined) return false;
    const text = files.bytes.toString('latin1', 0, size);
    if (needle?.test(text) || oddStart.test(text) || holdsSecret(text)) return false;
    if (needle) return true;
    const sha256 = hash('sha256', files.bytes.subarray(0, size));
    sifted.hits.push(toHit(shownPaths[index]!, fstatSync(fd), { sha256 }));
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
    const fd = openIn(system, cursor.fd!, path.slice(entered.length));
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
