import {
  leavesGap,
  type FileLines,
  type Hit,
  type HostEvent,
  type HostMessage,
  type Language,
  type ProgressEvent,
  type SearchReport,
} from '@fleetfind/contracts';
import {
  closedField,
  heldField,
  progressField,
  type HostEnding,
  type HostProgress,
  type SearchState,
} from './search-checkpoint';
import { queryErrors } from './search-errors';
import { TopHits } from './top-hits';
import type { TurnJournal } from './turn-journal';

export interface Target {
  id: string;
  name: string;
  progress: HostProgress;
}

type Output = Extract<HostMessage, { type: 'hits' | 'lines' | 'totals' }>;

const STATUS: Record<Language, (done: number, total: number) => string> = {
  en: (done, total) => `${done} of ${total} ${total === 1 ? 'host' : 'hosts'} done`,
  zh: (done, total) => `${total} 台主机中已完成 ${done} 台`,
};

const linesOfHits = (hits: Hit[]): number =>
  hits.reduce((sum, hit) => sum + (hit[8]?.matchCount ?? hit[8]?.matches?.length ?? 0), 0);

/**
 * Turns what hosts say into one search's events, applying the fleet-wide limit and sort. It never waits, so each
 * change to its state is committed together with the events that it caused.
 */
export class SearchLedger {
  readonly targets: Target[];
  private readonly searchId: string;
  private readonly top?: TopHits;
  private hits = 0;

  constructor(
    private readonly state: SearchState,
    private readonly journal: TurnJournal,
    private readonly options: { language: Language; maxBytes: number },
  ) {
    const { call, targets, resolved } = state.plan;
    this.searchId = call.searchId;
    this.targets = targets.map(({ id, name }) => ({
      id,
      name,
      progress: state.progress.get(id) ?? { seq: 0, hits: 0, lines: 0, bytes: 0, scanned: 0 },
    }));
    for (const { progress } of this.targets) {
      this.hits += progress.hits;
      journal.bytes += progress.bytes;
    }
    this.top = call.args.sort && new TopHits(call.args.sort, resolved.limit);
    for (const held of state.held.splice(0)) this.top?.offer(held);
  }

  accept(target: Target, message: HostMessage): void {
    const { progress } = target;
    progress.seq = message.seq;
    if (message.type === 'started') progress.worker = message.body.worker;
    else if (message.type === 'following') progress.following = true;
    else if (message.type === 'progress') progress.scanned = message.body.scanned;
    else if (message.type === 'end') return this.end(target, message.body);
    else if (!progress.cut) this.acceptOutput(target, message);
    this.save(target);
  }

  end(target: Target, ending: HostEnding): void {
    const { progress } = target;
    progress.end = {
      ...afterCut(ending, progress.cut),
      elapsedMs: Math.max(0, Date.now() - this.state.plan.startedAt),
    };
    progress.scanned = ending.scanned ?? progress.scanned;
    this.save(target);
    // A sorted search knows a host's share of the hits only at the end.
    if (!this.top) this.journal.append(this.hostEvent(target));
  }

  progress(): ProgressEvent {
    const all = this.targets.map(({ progress }) => progress);
    const hostsDone = all.filter(({ end }) => end).length;
    const { follow } = this.state.plan.call.args;
    return {
      type: 'progress',
      searchId: this.searchId,
      status: STATUS[this.options.language](hostsDone, all.length),
      hostsDone,
      hostsTotal: all.length,
      hostsStarted: all.filter(({ following, worker }) => (follow ? following : worker)).length,
      scanned: all.reduce((sum, { scanned }) => sum + scanned, 0),
    };
  }

  /** Once every host has ended. */
  close(): SearchReport {
    const { args: query, planner, action, searchId } = this.state.plan.call;
    const errors = queryErrors(
      query,
      this.targets.flatMap(({ progress }) => progress.end ?? []),
    );
    if (!this.state.closed) {
      if (this.top) this.releaseTop(this.top);
      this.journal.append(this.progress());
      for (const error of errors) this.journal.append({ type: 'error', ...error, searchId });
      this.journal.save(closedField(searchId), true);
    }
    const hosts = this.targets.map((target) => this.hostEvent(target));
    const lines = this.targets.reduce((sum, { progress }) => sum + progress.lines, 0);
    const truncated = hosts.some((host) => host.truncated);
    return {
      searchId,
      query,
      planner,
      action,
      hits: this.hits,
      lines,
      truncated,
      hosts,
      errors,
      ...this.journal.tally(searchId).report(),
    };
  }

  private acceptOutput(target: Target, message: Output): void {
    const { progress, name: host } = target;
    const { limit, hostQuery } = this.state.plan.resolved;
    if (
      (message.type === 'totals') !== Boolean(hostQuery.totals) ||
      (message.type === 'hits' && progress.hits + message.body.length > (hostQuery.limit ?? Infinity))
    ) {
      return this.end(target, { state: 'failed', reason: 'The agent sent more than it was asked for.' });
    }
    if (!this.charge(progress, message)) return;
    if (message.type === 'totals')
      this.journal.append({ type: 'totals', searchId: this.searchId, host, rows: message.body });
    else if (this.top) {
      const held = this.top.offer({ host, [message.type]: message.body });
      if (held.hits?.length || held.lines?.length)
        this.journal.save(heldField(this.searchId, target.id, message.seq), held);
    } else if (message.type === 'lines') this.logLines(target, message.body);
    else if (message.body.length <= limit - this.hits) this.logHits(target, message.body, message.json);
    else {
      progress.cut = `The search reached its limit of ${limit} hits.`;
      this.logHits(target, message.body.slice(0, limit - this.hits));
    }
  }

  /** Counts output against the turn's bytes. A followed log is trimmed instead. */
  private charge(progress: HostProgress, { json }: Output): boolean {
    const bytes = this.state.plan.call.args.follow ? 0 : json.length;
    if (this.journal.bytes + bytes > this.options.maxBytes) {
      progress.cut = `The turn reached its limit of ${this.options.maxBytes / 2 ** 20} MB of results.`;
      return false;
    }
    this.journal.bytes += bytes;
    progress.bytes += bytes;
    return true;
  }

  private logHits({ name: host, progress }: Target, hits: Hit[], json?: Uint8Array): void {
    if (!hits.length) return;
    this.journal.append({ type: 'hits', searchId: this.searchId, host, hits, json });
    this.hits += hits.length;
    progress.hits += hits.length;
    progress.lines += linesOfHits(hits);
  }

  private logLines({ name: host, progress }: Target, files: FileLines[]): void {
    for (const lines of files) {
      this.journal.append({ type: 'lines', searchId: this.searchId, host, ...lines });
      if (!this.state.plan.call.args.content?.count) progress.lines += lines.matches.length;
    }
  }

  private releaseTop(top: TopHits): void {
    const byName = new Map(this.targets.map((target) => [target.name, target]));
    for (const { host, hits, lines } of top.finish()) {
      const target = byName.get(host)!;
      this.logHits(target, hits);
      this.logLines(target, lines);
    }
    for (const target of this.targets) {
      this.save(target);
      this.journal.append(this.hostEvent(target));
    }
  }

  private hostEvent({ name: host, progress }: Target): HostEvent {
    const { state, elapsedMs, reason, skipped = [], searched, truncated } = progress.end!;
    return {
      type: 'host',
      searchId: this.searchId,
      host,
      state,
      hits: progress.hits,
      elapsedMs,
      reason,
      skipped,
      searched,
      truncated,
    };
  }

  private save({ id, progress }: Target): void {
    this.journal.save(progressField(this.searchId, id), progress);
  }
}

/** A host whose output was cut is stopped, and says `cancelled`, or has already finished and says `complete`. */
function afterCut(ending: HostEnding, cut: string | undefined): HostEnding {
  if (!cut) return ending;
  if (!['complete', 'truncated', 'cancelled'].includes(ending.state)) return { ...ending, truncated: true };
  const hasGap = ending.skipped?.some(({ reason }) => leavesGap(reason));
  return { ...ending, state: hasGap ? 'partial' : 'truncated', reason: cut, truncated: true };
}
