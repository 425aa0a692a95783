import type { Sifted, SiftJob } from '../content/sift-files';
import type { NameRules } from '../names/name-filter';
import type { EntryType, Segment } from '../names/segment';
import type { BytePath } from '../paths/byte-path';
import type { HitChunk } from '../results/hit-chunk';
import type { MetadataFilter } from '../results/metadata-filter';
import type { DirectoryCursor } from '../sys/directory-cursor';
import type { Inotify } from '../sys/inotify';
import type { MountTable } from '../sys/mount-table';
import type { EntryBatch, Place } from './entry-batch';

export interface ReadTarget {
  path: BytePath;
  /** With a stamp, the directory is read only if it or the inode differs. */
  inode: number;
  stamp: number;
  /** How many levels below may be read ahead. */
  levels: number;
  /** With `late`, it is watched even if its stamp still holds. */
  watch: 'never' | 'if-room' | 'again' | 'late';
}

export interface Listing {
  inode: number;
  stamp: number;
  watch: number;
  count: number;
  segments: Segment[];
  childNames: BytePath[];
  childInodes: number[];
  /** The listings that were read ahead, by child. */
  below: (Listing | undefined)[] | undefined;
}

/** A listing, that the stamp still holds, or an error code. */
export type ReadOutcome = Listing | { unchanged: true; watch: number } | { error: string };

export interface Resolution {
  /** After an error, the rest of the path is appended as it was written. */
  realPath: BytePath;
  type?: EntryType;
  inode?: number;
  error?: string;
  /** Stopped before a name on this other mount, which may not be touched from here. */
  mountPath?: BytePath;
}

export interface StatJob {
  batch: EntryBatch;
  filter: MetadataFilter;
}

/** Only hits that would rank before this one are wanted. A rank is a weighted sum of size and time. */
export interface Cutoff {
  sizeWeight: number;
  timeWeight: number;
  rank: number;
  file: string;
}

export interface Usage {
  files: number;
  bytes: number;
}

/** Rows by start path. What has several names is listed apart, to be counted once. */
export interface UsageResult {
  rows: Map<BytePath, Map<BytePath, Usage>>;
  linked: [inode: string, start: BytePath, row: BytePath, bytes: number][];
}

/** What examining a batch shows, whatever it was for. */
export interface Findings {
  unreadable: BytePath[];
  /** The positions of the directories in which something was written lately. */
  lively: number[];
}

export type Examined<Value> = Findings & { value: Value };

export interface Jobs {
  /** May answer only the first few targets, to keep its turn short. */
  read(job: { targets: ReadTarget[]; rules: NameRules; watchRoom: number }): ReadOutcome[];
  resolve(job: { paths: BytePath[]; realRoots: BytePath[]; remoteMount?: BytePath }): Resolution[];
  accounts(job: { users: (string | number)[]; groups: (string | number)[] }): (number | undefined)[][];
  hits(job: StatJob & { most: number; cutoff?: Cutoff }): Examined<HitChunk[]>;
  filter(job: StatJob): Examined<Place[]>;
  sift(job: SiftJob): Sifted;
  usage(job: StatJob & { depth: number; countsDirectories: boolean }): Examined<UsageResult>;
}

export type JobKind = keyof Jobs;
export type JobOf<Kind extends JobKind> = Parameters<Jobs[Kind]>[0];
export type ResultOf<Kind extends JobKind> = ReturnType<Jobs[Kind]>;

export interface JobContext {
  cursor: DirectoryCursor;
  inotify: Inotify | undefined;
  mounts: MountTable;
  /** Shows the pool that this thread is not hung. False once the job is cancelled. */
  proceed: () => boolean;
}

export interface JobMessage {
  kind: JobKind;
  job: unknown;
  /** Only when it has changed since this thread's last job. */
  mountInfo?: string;
}

export interface ThreadData {
  inotifyFd: number | undefined;
  /** Indexed by CANCELLED and PROGRESS. */
  flags: Int32Array;
}

export const CANCELLED = 0;
export const PROGRESS = 1;
