import { close, constants, existsSync, fstat, open } from 'node:fs';
import { lstat, readlink, realpath } from 'node:fs/promises';
import { getSystemErrorName, promisify } from 'node:util';
import { baseName, parentOf, toBuffer, type BytePath } from '../paths/byte-path';
import { linux, type Linux } from '../sys/linux';
import { LinuxCursor } from '../sys/linux-cursor';
import { openIn, TO_READ, TO_READ_NO_LINK } from './open-in';
import { Refusal, refusalOfCode } from './refusal';

const O_PATH = 0x200000;
/** macOS: no part of the path may be a link. The kernel refuses it together with O_NOFOLLOW. */
const O_NOFOLLOW_ANY = 0x20000000;

export const HAS_PROC = existsSync('/proc/self/fd');

const [openPath, statOpen, closeOpen] = [promisify(open), promisify(fstat), promisify(close)];

/** Descends one name at a time. Directories stay open only until the event loop turns, as they may be moved. */
function nativeOpener(system: Linux): (realPath: BytePath) => number {
  const cursor = new LinuxCursor(system);
  let releasing: NodeJS.Immediate | undefined;
  return (realPath) => {
    releasing ??= setImmediate(() => {
      releasing = undefined;
      cursor.release();
    });
    const error = cursor.enter(parentOf(realPath), 'stat');
    if (error) throw refusalOfCode(error);
    const fd = openIn(system, cursor.fd, baseName(realPath));
    if (fd < 0) throw refusalOfCode(getSystemErrorName(fd));
    return fd;
  };
}

/** O_PATH opens nothing; it pins the directory, whose true path the kernel then tells. */
export async function openThroughProc(realPath: BytePath): Promise<number> {
  const directory = await openPath(toBuffer(parentOf(realPath)), O_PATH | constants.O_DIRECTORY);
  try {
    const pinned = `/proc/self/fd/${directory}`;
    if ((await readlink(pinned, 'latin1')) !== parentOf(realPath)) throw new Refusal('missing');
    return await openPath(toBuffer(`${pinned}/${baseName(realPath)}`), TO_READ_NO_LINK);
  } finally {
    await closeOpen(directory);
  }
}

/** The path must hold no link before and after, and still name what was opened. */
export async function openAndVerify(realPath: BytePath): Promise<number> {
  const path = toBuffer(realPath);
  const holdsLink = async (): Promise<boolean> => (await realpath(path, 'latin1')) !== realPath;
  if (await holdsLink()) throw new Refusal('missing');
  const fd = await openPath(path, process.platform === 'darwin' ? TO_READ | O_NOFOLLOW_ANY : TO_READ_NO_LINK);
  try {
    const [opened, named] = [await statOpen(fd), await lstat(path)];
    if (opened.ino !== named.ino || opened.dev !== named.dev || (await holdsLink())) throw new Refusal('missing');
    return fd;
  } catch (error) {
    await closeOpen(fd);
    throw error;
  }
}

let openNatively: ((realPath: BytePath) => number) | undefined;

/** Opens a path for reading, and refuses it if any part has become a link. Never blocks on a remote path. */
export function openWithoutLinks(realPath: BytePath, isRemote: boolean): number | Promise<number> {
  if (linux && !isRemote) return (openNatively ??= nativeOpener(linux))(realPath);
  return HAS_PROC ? openThroughProc(realPath) : openAndVerify(realPath);
}
