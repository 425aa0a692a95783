import type { Scope } from '@fleetfind/contracts';
import { close, closeSync, fstat, fstatSync, read, readSync, type Stats } from 'node:fs';
import { constants } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Candidate } from '../search-run';
import { linux } from '../sys/linux';
import type { AccessPolicy } from './access-policy';
import { openWithoutLinks } from './open-without-links';
import { asRefusal, Refusal, UncheckedLinks } from './refusal';

const LONGEST_TURN_MS = 4;

const [readAt, statOpen] = [promisify(read), promisify(fstat)];
let turnEndsAt = 0;

/** Local reads are synchronous, which is several times cheaper, so readers must let other work in. */
export function pause(): Promise<void> | undefined {
  if (performance.now() < turnEndsAt) return undefined;
  return nextTurn().then(() => void (turnEndsAt = performance.now() + LONGEST_TURN_MS));
}

/** One task's right to read files. */
export interface Reader {
  policy: AccessPolicy;
  scope: Scope;
  signal: AbortSignal;
  startedMs: number;
  /** The task has other work to do while a file's other names are checked. */
  isImpatient?: boolean;
}

/** A regular file that its path allows to be read. Its contents may yet show it to be a secret. */
export class OpenFile {
  /** The end of the furthest read so far. */
  readTo = 0;
  private isClosed = false;

  constructor(
    readonly fd: number,
    public stats: Stats,
    readonly isRemote: boolean,
    readonly signal: AbortSignal,
  ) {}

  /** Up to `length` bytes: fewer only at the file's end. */
  async read(position: number, length: number, into: Buffer = Buffer.allocUnsafe(length)): Promise<Buffer> {
    const waiting = pause();
    if (waiting) await waiting;
    let filled = 0;
    for (let count = -1; count !== 0 && filled < length; filled += count) {
      this.signal.throwIfAborted();
      // A closed descriptor's number may stand for another file by now.
      if (this.isClosed) throw new Refusal('missing');
      try {
        count = this.isRemote
          ? (await readAt(this.fd, into, filled, length - filled, position + filled)).bytesRead
          : readSync(this.fd, into, filled, length - filled, position + filled);
      } catch (error) {
        throw asRefusal(error);
      }
    }
    this.readTo = Math.max(this.readTo, position + filled);
    return filled === into.length ? into : into.subarray(0, filled);
  }

  /** Where data goes on after a hole; undefined if that cannot be told. */
  nextData(position: number): number | undefined {
    if (!linux || this.isRemote) return undefined;
    const found = linux.seekData(this.fd, position);
    if (found === -constants.errno.ENXIO) return Math.max(position, this.stats.size);
    return found < 0 ? undefined : found;
  }

  async refresh(): Promise<Stats> {
    return (this.stats = await statOf(this.fd, this.isRemote));
  }

  close(): void {
    if (!this.isClosed) release(this.fd, this.isRemote);
    this.isClosed = true;
  }
}

function statOf(fd: number, isRemote: boolean): Stats | Promise<Stats> {
  return isRemote ? statOpen(fd) : fstatSync(fd);
}

function release(fd: number, isRemote: boolean): void {
  if (isRemote) close(fd, () => {});
  else closeSync(fd);
}

async function checkOtherNames(
  { policy: { secretLinks }, startedMs, isImpatient }: Reader,
  stats: Stats,
): Promise<void> {
  if (secretLinks.includes(stats, startedMs) === undefined && !isImpatient) await secretLinks.surveyed();
  const isSecret = secretLinks.includes(stats, startedMs);
  if (isSecret !== false) throw isSecret ? new Refusal('secret') : new UncheckedLinks();
}

/** The one way to a file's bytes. Rejects with a Refusal. */
export async function openFile(reader: Reader, candidate: Candidate): Promise<OpenFile> {
  const { realPath } = candidate;
  const { policy, scope, signal } = reader;
  if (!scope.contents) throw new Refusal('forbidden');
  if (!policy.allows(realPath, scope)) throw new Refusal('outside-roots');
  if (policy.hidesContents(candidate)) throw new Refusal('secret');
  const isRemote = policy.view.isRemote(realPath);
  let fd: number | undefined;
  try {
    fd = await openWithoutLinks(realPath, isRemote);
    const stats = await statOf(fd, isRemote);
    if (!stats.isFile()) throw new Refusal('not-a-file');
    if (stats.nlink > 1) await checkOtherNames(reader, stats);
    return new OpenFile(fd, stats, isRemote, signal);
  } catch (error) {
    if (fd !== undefined) release(fd, isRemote);
    throw asRefusal(error);
  }
}
