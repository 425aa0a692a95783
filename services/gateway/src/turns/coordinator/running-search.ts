import { MAX_UNREAD_ENTRIES, Wakeup, type WorkerPresence } from '@fleetfind/bus/gateway';
import { messageOf, type SearchReport, type SearchTask } from '@fleetfind/contracts';
import { takesJobs } from '../../fleet/availability';
import type { HostEnding, SearchPlan } from './search-checkpoint';
import type { SearchLedger, Target } from './search-ledger';
import type { TurnJournal } from './turn-journal';
import type { TurnServices } from './turn-services';

/** How often every stream is read unprompted, and every agent looked for. */
const CHECK_MS = 2_000;
/** Long enough for an agent to come back after Redis restarts. */
const CHECKS_UNTIL_LOST = 4;
/** An agent ends its own search at the deadline; this is how long its word may take. */
const DEADLINE_GRACE_MS = 1_500;
/** What may still be read of a host once that has passed. It covers any backlog, and ends a host that talks on. */
const LATE_MESSAGES = 2 * MAX_UNREAD_ENTRIES;
const PROGRESS_MS = 200;
const HOSTS_PER_READ = 64;

export interface TurnSignals {
  cancelled: AbortSignal;
  /** This gateway no longer coordinates the turn. Its hosts go on. */
  released: AbortSignal;
  either: AbortSignal;
}

/** Drives one search on its hosts: dispatches, reads their streams, and ends those that cannot end themselves. */
export class RunningSearch {
  private readonly jobId: string;
  private readonly pending: Map<string, Target>;
  private readonly unread = new Set<Target>();
  /** Those whose last read did not reach the end of their stream. */
  private readonly behind = new Set<Target>();
  private readonly seqAtDeadline = new Map<Target, number>();
  private readonly missedChecks = new Map<Target, number>();
  private readonly wakeup = new Wakeup();
  private lastProgress = { json: '', at: -Infinity };
  private stored: Promise<void> = Promise.resolve();

  constructor(
    private readonly plan: SearchPlan,
    private readonly ledger: SearchLedger,
    private readonly journal: TurnJournal,
    private readonly services: TurnServices,
    private readonly signals: TurnSignals,
  ) {
    this.jobId = `search-${plan.call.searchId}`;
    this.pending = new Map(ledger.targets.filter(({ progress }) => !progress.end).map((target) => [target.id, target]));
  }

  async run(task: SearchTask, inherited: boolean): Promise<SearchReport> {
    const unwatch = this.services.jobs.watch(this.jobId, (hostId) => this.markUnread(this.pending.get(hostId)));
    try {
      if (this.pending.size) this.reportProgress();
      // A search that is not in the log could not be taken over, so nothing is sent before it is.
      await this.journal.writer.flushed();
      const dispatched = Promise.all([...this.pending.values()].map((target) => this.dispatch(target, task)));
      if (inherited) this.markAllUnread();
      await this.collect(dispatched);
      await dispatched;
      return this.ledger.close();
    } finally {
      unwatch();
    }
  }

  /** For a turn that was removed, whose jobs no successor will end. */
  withdraw(): void {
    for (const { id } of this.ledger.targets) this.services.jobs.withdraw(id, this.jobId);
  }

  private async dispatch(target: Target, task: SearchTask): Promise<void> {
    const remainingMs = this.deadline - Date.now();
    if (target.progress.seq || remainingMs <= 0 || this.signals.either.aborted) return;
    try {
      await this.services.jobs.dispatch(
        target.id,
        this.jobId,
        task,
        Math.min(remainingMs, this.plan.resolved.timeoutMs),
      );
    } catch (error) {
      if (this.signals.released.aborted) return;
      this.end(target, { state: 'failed', reason: `The job could not be queued: ${messageOf(error).slice(0, 200)}` });
      this.wakeup.wake();
    }
  }

  private async collect(dispatched: Promise<unknown>): Promise<void> {
    let nextCheck = performance.now() + CHECK_MS;
    while (this.pending.size) {
      const untilOverdue = this.deadline + DEADLINE_GRACE_MS - Date.now();
      const progressDue = this.reportProgress() ? Infinity : PROGRESS_MS;
      await this.wakeup.wait(
        Math.max(1, Math.min(nextCheck - performance.now(), untilOverdue, progressDue)),
        this.signals.either,
      );
      this.signals.released.throwIfAborted();
      if (this.signals.cancelled.aborted) {
        // Withdrawing a job before it is queued would leave it to run.
        await dispatched;
        for (const target of this.pending.values()) this.end(target, { state: 'cancelled' });
      } else if (untilOverdue <= 0 || performance.now() >= nextCheck) {
        await dispatched;
        await this.check();
        nextCheck = performance.now() + CHECK_MS;
      } else await this.readUnread();
    }
  }

  /** Looks for agents before reading, so that one which finished and then left is not taken for lost. */
  private async check(): Promise<void> {
    const targets = [...this.pending.values()];
    const overdue = Date.now() >= this.deadline + DEADLINE_GRACE_MS;
    const presence = await this.services.presence(targets);
    this.markAllUnread();
    await this.readUnread();
    if (this.signals.either.aborted) return;
    targets.forEach((target, index) => {
      if (!this.pending.has(target.id) || this.isWorthReading(target, overdue)) return;
      const ending = this.judgeSilent(target, presence[index] ?? [], overdue);
      if (ending) this.end(target, ending);
    });
  }

  private isWorthReading(target: Target, overdue: boolean): boolean {
    const { seq } = target.progress;
    if (overdue && !this.seqAtDeadline.has(target)) this.seqAtDeadline.set(target, seq);
    return this.behind.has(target) && seq - (this.seqAtDeadline.get(target) ?? seq) < LATE_MESSAGES;
  }

  private judgeSilent(target: Target, workers: WorkerPresence[], overdue: boolean): HostEnding | undefined {
    const { worker } = target.progress;
    const present = workers.some(worker ? ({ alive, heartbeat }) => alive && heartbeat.worker === worker : takesJobs);
    const missed = present ? 0 : (this.missedChecks.get(target) ?? 0) + 1;
    this.missedChecks.set(target, missed);
    if (missed >= CHECKS_UNTIL_LOST) {
      return worker
        ? { state: 'failed', reason: 'The agent stopped during the search.' }
        : { state: 'offline', reason: 'The agent went away before it took the search.' };
    }
    if (!overdue) return undefined;
    const seconds = this.plan.resolved.timeoutMs / 1_000;
    const reason = worker
      ? `The agent did not finish within ${seconds} s.`
      : `The agent did not start within ${seconds} s: it is busy or frozen.`;
    return { state: 'timeout', reason };
  }

  private async readUnread(): Promise<void> {
    const targets = [...this.unread];
    this.unread.clear();
    for (let from = 0; from < targets.length && !this.signals.either.aborted; from += HOSTS_PER_READ) {
      const group = targets.slice(from, from + HOSTS_PER_READ);
      await Promise.all(group.map((target) => this.read(target)));
      // One commit may be under way while the next is read, and no more.
      await this.stored;
      this.trimOnceStored(group);
    }
  }

  private async read(target: Target): Promise<void> {
    const { id, progress } = target;
    const wasCut = progress.cut;
    const { messages, more } = await this.services.jobs.read(id, this.jobId, progress.seq);
    for (const message of messages) {
      if (progress.end) return;
      if (message.type === 'bad') return this.end(target, { state: 'failed', reason: message.reason });
      this.ledger.accept(target, message);
      if (progress.end) return this.release(target, message.type === 'end');
    }
    if (progress.cut && !wasCut) this.services.jobs.control(id, { type: 'stop', job: this.jobId });
    if (!more) return void this.behind.delete(target);
    this.behind.add(target);
    this.markUnread(target);
  }

  private trimOnceStored(group: Target[]): void {
    const positions = group
      .filter(({ progress }) => !progress.end && progress.seq > 1)
      .map(({ id, progress }) => ({ id, seq: progress.seq }));
    this.stored = this.onceStored(() =>
      positions.forEach(({ id, seq }) => this.services.jobs.trim(id, this.jobId, seq)),
    );
  }

  private end(target: Target, ending: HostEnding): void {
    if (target.progress.end) return;
    this.ledger.end(target, ending);
    this.release(target, false);
  }

  private release({ id }: Target, endedItself: boolean): void {
    const { jobs } = this.services;
    this.pending.delete(id);
    void this.onceStored(() => (endedItself ? jobs.discard(id, this.jobId) : jobs.withdraw(id, this.jobId)));
  }

  /** A host's entries are deleted only once their effect is in the log, so that a successor misses nothing. */
  private onceStored(cleanUp: () => void): Promise<void> {
    const stored = this.journal.writer.flushed().then(cleanUp);
    // The turn learns of a failed commit from its own flush.
    stored.catch(() => undefined);
    return stored;
  }

  /** Gives false if a change is being held back. */
  private reportProgress(): boolean {
    if (performance.now() - this.lastProgress.at < PROGRESS_MS) return false;
    const event = this.ledger.progress();
    const json = JSON.stringify(event);
    if (json === this.lastProgress.json) return true;
    this.lastProgress = { json, at: performance.now() };
    this.journal.append(event);
    return true;
  }

  private markUnread(target: Target | undefined): void {
    if (target) this.unread.add(target);
    this.wakeup.wake();
  }

  private markAllUnread(): void {
    for (const target of this.pending.values()) this.markUnread(target);
  }

  private get deadline(): number {
    return this.plan.startedAt + this.plan.resolved.timeoutMs;
  }
}
