import type { Hit, HitDetails, HostQuery, Scope, SearchBatch, SkipReason } from '@fleetfind/contracts';
import type { Stats } from 'node:fs';
import type { AccessPolicy } from './access/access-policy';
import type { BytePath } from './paths/byte-path';
import type { JobOf, ResultOf } from './workers/jobs';

export type { BytePath };

/** A regular file that passed every filter but those on its contents. */
export interface Candidate {
  /** As it is reported: below the start path as that was asked for. */
  path: BytePath;
  /** With the start path's links resolved. */
  realPath: BytePath;
}

/** One search in progress: what the walk offers to the stages that read files. */
export interface SearchRun {
  readonly query: HostQuery;
  readonly scope: Scope;
  readonly policy: AccessPolicy;
  /** Aborts on cancel, on timeout, and once the limit is known to cut. */
  readonly signal: AbortSignal;
  /** Walks the start paths as they are now. `follow` calls it again to find new files. */
  candidates(): AsyncIterable<Candidate[]>;
  /** Runs `siftFiles` on a worker thread, in this search's turn. */
  sift(job: JobOf<'sift'>): Promise<ResultOf<'sift'>>;
  toHit(path: BytePath, stats: Stats, details: HitDetails): Hit;
  /** Applies limit and sort, batches, and waits while the reader is behind. */
  addHits(hits: Hit[]): Promise<void>;
  /** Sends a batch after every hit added so far. */
  send(batch: SearchBatch): Promise<void>;
  skip(reason: SkipReason, path: BytePath): void;
  /** Adds a sentence to the host's reason. */
  note(text: string): void;
  /** Records that a limit cut a file's lines. */
  markTruncated(): void;
  /** `follow` is now watching: every line written from here on will be seen. */
  markFollowing(): void;
}
