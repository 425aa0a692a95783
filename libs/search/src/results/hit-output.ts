import {
  compareHits,
  sortRank,
  type FileLines,
  type Hit,
  type HostQuery,
  type SearchBatch,
} from '@fleetfind/contracts';
import type { PackedBatch } from '../engine-api';
import type { Cutoff } from '../workers/jobs';
import { chunkOf, hitsIn, joinChunks, type HitChunk } from './hit-chunk';

const BATCH_HITS = 500;
const BATCH_BYTES = 300_000;
/** The first hit leaves at once. After it, each batch costs every process on the way a turn, so few are better. */
const LINGER_MS = 100;

export type Send = (batch: PackedBatch) => Promise<void>;

const keyOf = (file: string, fileBytes: string | undefined): string => fileBytes ?? file;

/** Applies a query's limit and sort, and gathers hits into batches. Batches leave in the order of the calls. */
export class HitOutput {
  private room: number;
  private best: Hit[] = [];
  private worst: Hit | undefined;
  /** Further lines of sorted hits, held until their files are sent. */
  private readonly heldLines = new Map<string, FileLines[]>();
  private pending: Uint8Array[] = [];
  private pendingHits = 0;
  private pendingLength = 0;
  private hasSent = false;
  private timer: NodeJS.Timeout | undefined;
  private sending = Promise.resolve();
  private isClosed = false;
  private isDiscarded = false;

  constructor(
    private readonly query: Pick<HostQuery, 'limit' | 'sort'>,
    private readonly sendNow: Send,
    /** A hit beyond the limit exists. */
    private readonly onCut: () => void,
  ) {
    this.room = query.limit ?? Infinity;
  }

  /** What a worker need not look beyond. One hit more than fits proves that the limit cuts. */
  bounds(): { most: number; cutoff?: Cutoff } {
    const { query, worst } = this;
    const { sort } = query;
    if (!sort) return { most: this.room + 1 };
    const cutoff = worst && {
      sizeWeight: sortRank(sort, 1, 0),
      timeWeight: sortRank(sort, 0, 1),
      rank: sortRank(sort, worst[2], worst[3]),
      file: worst[0],
    };
    return { most: Infinity, cutoff };
  }

  addChunks(chunks: HitChunk[]): Promise<void> {
    for (const chunk of chunks) {
      if (this.isClosed) break;
      if (this.query.sort) this.rank(hitsIn(chunk));
      else this.admit(chunk);
    }
    return this.sending;
  }

  addHits(hits: Hit[]): Promise<void> {
    if (!this.query.sort) return this.addChunks(hits.map((hit) => chunkOf([hit])));
    this.rank(hits);
    return this.sending;
  }

  send(batch: SearchBatch): Promise<void> {
    if (this.isClosed) return this.sending;
    if (this.query.sort && batch.type === 'lines') {
      for (const lines of JSON.parse(batch.json) as FileLines[]) {
        const key = keyOf(lines.file, lines.fileBytes);
        this.heldLines.set(key, [...(this.heldLines.get(key) ?? []), lines]);
      }
      this.prune();
      return this.sending;
    }
    this.flush();
    return this.enqueue(() => batch);
  }

  /** Sends what is still held, and takes nothing more. */
  async close(): Promise<void> {
    if (this.isDiscarded) return;
    this.isClosed = true;
    this.prune();
    for (const hit of this.best.splice(0)) {
      const { sending } = this;
      this.gather(chunkOf([hit]));
      if (this.sending !== sending) await this.sending;
      if (this.isDiscarded) return;
    }
    this.flush();
    for (const lines of [...this.heldLines.values()].flat())
      void this.enqueue(() => ({ type: 'lines', json: JSON.stringify([lines]) }));
    return this.sending;
  }

  discard(): void {
    this.isClosed = this.isDiscarded = true;
    clearTimeout(this.timer);
  }

  private admit(chunk: HitChunk): void {
    const cuts = chunk.count > this.room;
    const kept = cuts ? chunkOf(hitsIn(chunk).slice(0, this.room)) : chunk;
    this.room -= kept.count;
    if (kept.count) this.gather(kept);
    if (!cuts) return;
    this.isClosed = true;
    this.onCut();
  }

  private rank(hits: Hit[]): void {
    for (const hit of hits) this.best.push(hit);
    if (this.best.length >= 1.5 * this.room) this.prune();
  }

  private prune(): void {
    const { sort } = this.query;
    if (!sort) return;
    this.best.sort((a, b) => compareHits(sort, a, b)).splice(this.room);
    this.worst = this.best[this.room - 1];
    if (this.heldLines.size === 0) return;
    const kept = new Set(this.best.map((hit) => keyOf(hit[0], hit[8]?.fileBytes)));
    for (const key of this.heldLines.keys()) if (!kept.has(key)) this.heldLines.delete(key);
  }

  private gather({ json, count }: HitChunk): void {
    if (this.pendingLength + json.length > BATCH_BYTES || this.pendingHits + count > 2 * BATCH_HITS) this.flush();
    this.pending.push(json);
    this.pendingHits += count;
    this.pendingLength += json.length;
    if (this.pendingHits >= BATCH_HITS) this.flush();
    else this.timer ??= setTimeout(() => this.flush(), LINGER_MS);
    if (!this.hasSent && !this.query.sort) this.flush();
  }

  private flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const { pending } = this;
    if (pending.length === 0) return;
    void this.enqueue(() => ({ type: 'hits', json: joinChunks(pending) }));
    this.pending = [];
    this.pendingHits = this.pendingLength = 0;
  }

  private enqueue(pack: () => PackedBatch): Promise<void> {
    this.hasSent = true;
    return (this.sending = this.sending.then(() => this.sendNow(pack())));
  }
}
