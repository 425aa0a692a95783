import {
  FleetfindError,
  LIMITS,
  messageOf,
  readsContents,
  type SearchEnd,
  type SearchTask,
} from '@fleetfind/contracts';
import { inspectFiles } from './content/inspect-files';
import type { SearchObserver } from './engine-api';
import { followFiles } from './follow/follow-files';
import { toBytePath, toText } from './paths/byte-path';
import { endOfAbort, LONGEST_REASON } from './process/messages';
import { Coverage } from './results/coverage';
import { HitOutput } from './results/hit-output';
import { measureTotals, outermostStarts } from './results/measure-totals';
import type { MetadataFilter } from './results/metadata-filter';
import { filterOf } from './results/query-filter';
import { toHit } from './results/to-hit';
import { UsageTotals } from './results/usage-totals';
import type { Candidate, SearchRun } from './search-run';
import { findCandidates } from './walk/candidates';
import { examine } from './walk/examine';
import { findStartPaths } from './walk/start-paths';
import { beginWalk, NO_REPORT, type EngineParts, type Start, type WalkContext } from './walk/walk-context';
import { StartsWalk } from './walk/walk-starts';
import type { JobOwner } from './workers/worker-pool';

const PROGRESS_MS = 250;
/** With a higher limit, a search is unlikely to stop early, and the order of its walk gains it nothing. */
const FEW_HITS = 1_000;

type Verdict = Pick<SearchEnd, 'state' | 'reason' | 'badQuery'>;

/** One search, from its task to its end state. */
export class Search {
  private readonly coverage = new Coverage();
  /** Stops all work: on cancel, on timeout, once the limit cuts, and at the end. */
  private readonly stop = new AbortController();
  private readonly owner: JobOwner = { signal: this.stop.signal, turns: 0 };
  private readonly output: HitOutput;
  private totals: UsageTotals | undefined;
  private isCut = false;
  private hasCutLines = false;
  private starts: Start[] = [];
  private missing: string[] = [];
  private note: string | undefined;

  constructor(
    private readonly parts: EngineParts,
    private readonly task: SearchTask,
    private readonly observer: SearchObserver,
  ) {
    const cut = (): void => {
      this.isCut = true;
      this.stop.abort();
    };
    this.output = new HitOutput(task.query, (batch) => observer.batch(batch), cut);
  }

  async run(signal: AbortSignal): Promise<SearchEnd> {
    const { stop, coverage } = this;
    const stopped = new Promise<undefined>((resolve) =>
      stop.signal.addEventListener('abort', () => resolve(undefined)),
    );
    signal.addEventListener('abort', () => {
      stop.abort(signal.reason);
      // After a timeout, what was found is still worth having.
      if (endOfAbort(signal) === 'cancelled') this.output.discard();
    });
    let reported = 0;
    const progress = setInterval(() => {
      if (coverage.count > reported) this.observer.scanned((reported = coverage.count));
    }, PROGRESS_MS);
    // Work that is stuck in the file system is left behind, not waited for.
    let verdict = await Promise.race([stopped, this.execute().catch((error: unknown) => verdictOn(error))]);
    stop.abort();
    clearInterval(progress);
    await this.sendTheRest();
    if (signal.aborted) verdict = { state: endOfAbort(signal) };
    const truncated = this.isCut || this.hasCutLines;
    return {
      ...(verdict ?? {
        state: coverage.hasGap() ? 'partial' : truncated ? 'truncated' : 'complete',
        reason: this.note,
      }),
      truncated,
      skipped: coverage.list(),
      scanned: coverage.count,
      searched: this.starts.slice(0, LIMITS.listLength).map(({ path }) => toText(path)),
      missingPaths: this.missing,
    };
  }

  private async sendTheRest(): Promise<void> {
    for (const batch of this.totals?.batches() ?? []) await this.output.send(batch);
    await this.output.close();
  }

  private async execute(): Promise<Verdict | undefined> {
    const { query, scope } = this.task;
    if (readsContents(query) && !scope.contents) {
      return {
        state: 'refused',
        reason: 'Your role may list files but not read them. Ask an admin for the searcher role.',
      };
    }
    await this.parts.policy.refresh();
    const context = beginWalk(this.parts, this.owner, this.coverage);
    const { starts, missing, outside } = await findStartPaths(context, query, scope);
    const hadGap = this.coverage.hasGap();
    this.starts = query.totals ? outermostStarts(context, starts, query) : starts;
    this.missing = missing;
    for (const path of missing) this.coverage.skip('missing', toBytePath(path));
    for (const path of outside) this.coverage.skip('outside-roots', toBytePath(path));
    if (outside.length && starts.length === 0 && !hadGap) return { state: 'refused', reason: this.refusal(outside) };
    const { filter, note } = await filterOf(context, query);
    this.note = note;
    if (query.totals) {
      this.totals = new UsageTotals(this.starts.map(({ path }) => path));
      await measureTotals(context, this.starts, query, filter, this.totals);
    } else if (readsContents(query)) {
      await (query.follow ? followFiles : inspectFiles)(this.asRun(context, filter));
    } else {
      await this.listHits(context, filter);
    }
    return undefined;
  }

  private refusal(outside: string[]): string {
    const allowed = this.parts.policy.startsBelow('/', this.task.scope).map(({ path }) => toText(path));
    const list = (paths: string[]): string => paths.join(', ').slice(0, LONGEST_REASON / 2 - 100);
    const remedy = allowed.length
      ? `Search within the allowed roots: ${list(allowed)}.`
      : 'No root is open to you here.';
    return `Outside what may be searched on this host: ${list(outside)}. ${remedy}`;
  }

  private async listHits(context: WalkContext, filter: MetadataFilter): Promise<void> {
    const { query } = this.task;
    const wantsRecent = query.sort
      ? query.sort === 'newest'
      : (query.modifiedAfter ?? query.changedAfter) !== undefined;
    const livelyFirst = wantsRecent && (query.limit ?? Infinity) <= FEW_HITS;
    const batches = new StartsWalk(context, this.starts, { ...query, types: filter.types, livelyFirst }).batches();
    const answers = examine(context, batches, (batch, mount) =>
      context.pool.run('hits', { batch, filter, ...this.output.bounds() }, this.owner, mount),
    );
    for await (const chunks of answers) await this.output.addChunks(chunks);
  }

  private asRun(first: WalkContext, filter: MetadataFilter): SearchRun {
    const { parts, owner, starts, output } = this;
    const { query, scope } = this.task;
    let walks = 0;
    async function* candidates(): AsyncGenerator<Candidate[]> {
      if (walks++ === 0) return yield* findCandidates(first, starts, query, filter);
      const again = beginWalk(parts, owner, NO_REPORT);
      yield* findCandidates(again, (await findStartPaths(again, query, scope)).starts, query, filter);
    }
    return {
      query,
      scope,
      policy: parts.policy,
      signal: owner.signal,
      candidates,
      sift: (job) => parts.pool.run('sift', job, owner),
      toHit,
      addHits: (hits) => output.addHits(hits),
      send: (batch) => output.send(batch),
      skip: (reason, path) => this.coverage.skip(reason, path),
      note: (text) => (this.note = (this.note ? `${this.note} ${text}` : text).slice(0, LONGEST_REASON)),
      markTruncated: () => (this.hasCutLines = true),
      markFollowing: () => this.observer.following(),
    };
  }
}

function verdictOn(error: unknown): Verdict {
  const badQuery = error instanceof FleetfindError && error.code === 'bad-query' ? true : undefined;
  return { state: 'failed', reason: messageOf(error).slice(0, LONGEST_REASON), badQuery };
}
