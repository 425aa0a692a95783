import {
  resolveQuery,
  selectHosts,
  type DeltaEvent,
  type DoneEvent,
  type ErrorBody,
  type KnownHost,
  type Plan,
  type Planner,
  type Query,
  type SearchReport,
  type ToolCallEvent,
} from '@fleetfind/contracts';
import { randomBytes } from 'node:crypto';
import { scopeOf } from '../../auth/principal';
import { whyUnavailable, type Unavailable } from '../../fleet/availability';
import { checkRights } from '../search-rights';
import type { TurnRecord } from '../turn-record';
import type { TurnSession, Verdict } from '../turn-session';
import { RunningSearch, type TurnSignals } from './running-search';
import { newSearchState, planField, type SearchState } from './search-checkpoint';
import { outcomeOf } from './search-errors';
import { SearchLedger } from './search-ledger';
import type { TurnJournal } from './turn-journal';
import type { TurnServices } from './turn-services';

const GATEWAY_FIELDS = new Set(['hosts', 'limitPerHost', 'timeoutSeconds']);
const abilitiesFor = (query: Query): string[] => [
  'search',
  ...Object.keys(query).filter((field) => !GATEWAY_FIELDS.has(field)),
];

/** One turn, for as long as this gateway coordinates it. */
export class CoordinatedTurn implements TurnSession {
  readonly signal: AbortSignal;
  readonly inherited: TurnSession['inherited'];
  private readonly searches: { search: RunningSearch; report: Promise<SearchReport> }[] = [];

  constructor(
    readonly record: TurnRecord,
    private readonly journal: TurnJournal,
    private readonly services: TurnServices,
    private readonly signals: TurnSignals,
    inherited: SearchState[],
  ) {
    this.signal = signals.either;
    const said = (source: DeltaEvent['source']): boolean =>
      journal.transcript.some((event) => event.type === 'delta' && event.source === source);
    this.inherited = { searches: inherited.length, modelText: said('model'), summary: said('summary') };
    for (const state of inherited) void this.run(state);
  }

  async hosts(): Promise<KnownHost[]> {
    return (await this.services.hosts(this.record.principal)).map(({ name, labels }) => ({ name, labels }));
  }

  say(content: string, source: DeltaEvent['source']): void {
    if (content && !this.signals.released.aborted) this.journal.append({ type: 'delta', content, source });
  }

  reportError({ code, message }: ErrorBody): void {
    const repeated = this.journal.transcript.some((event) => event.type === 'error' && event.message === message);
    if (!repeated && !this.signals.released.aborted) this.journal.append({ type: 'error', code, message });
  }

  async search({ query, action }: Plan, planner: Planner): Promise<SearchReport> {
    const { principal, request, startedAt } = this.record;
    checkRights(principal, query);
    const hosts = selectHosts(await this.services.hosts(principal), query.hosts);
    const searchId = randomBytes(6).toString('base64url');
    const call: ToolCallEvent = {
      type: 'tool_call',
      searchId,
      name: 'search_files',
      args: query,
      planner,
      hosts: hosts.map(({ name }) => name),
      action,
    };
    const [presence] = await Promise.all([
      this.services.presence(hosts),
      this.services.notify((observer) => observer.searching?.(this.record, call)),
    ]);
    this.signals.released.throwIfAborted();
    const plan = {
      call,
      position: this.searches.length,
      targets: hosts.map(({ id, name }) => ({ id, name })),
      resolved: resolveQuery(query, startedAt, request.everyHit || action?.kind === 'export'),
      startedAt: Date.now(),
    };
    this.journal.append(call);
    this.journal.save(planField(searchId), plan);
    const needs = abilitiesFor(query);
    return this.run(
      newSearchState(plan),
      hosts.map((host, index) => whyUnavailable(host, presence[index] ?? [], needs)),
    );
  }

  reports(): Promise<SearchReport[]> {
    return Promise.all(this.searches.map(({ report }) => report));
  }

  withdraw(): void {
    for (const { search } of this.searches) search.withdraw();
  }

  /** Writes the one `done`. */
  async finish(verdict: Verdict | undefined): Promise<DoneEvent> {
    const reports = await this.reports();
    this.signals.released.throwIfAborted();
    const searched = reports.length ? outcomeOf(reports) : (verdict ?? 'failed');
    const done: DoneEvent = {
      type: 'done',
      total: reports.reduce((sum, { hits }) => sum + hits, 0),
      truncated: reports.some(({ truncated }) => truncated),
      outcome: this.signals.cancelled.aborted ? 'cancelled' : searched,
    };
    const { startedAt } = this.record;
    const { transcript, firstHitAt } = this.journal;
    const result = {
      done,
      durationMs: Date.now() - startedAt,
      firstHitMs: firstHitAt && firstHitAt - startedAt,
      transcript: [...transcript, done],
    };
    // Observers must not record an ending that a fenced coordinator only believes in.
    await this.journal.writer.flushed();
    await this.services.notify((observer) => observer.ended?.(this.record, result));
    this.journal.append(done);
    await this.journal.writer.flushed();
    return done;
  }

  /** `unavailable` is by target, and absent for a search that was inherited. */
  private run(state: SearchState, unavailable?: (Unavailable | undefined)[]): Promise<SearchReport> {
    const { plan } = state;
    const { capacity } = this.services;
    if (plan.call.args.follow) this.journal.writer.keepBytes = capacity.followBytes;
    const ledger = new SearchLedger(state, this.journal, {
      language: this.record.language,
      maxBytes: capacity.turnBytes,
    });
    ledger.targets.forEach((target, index) => unavailable?.[index] && ledger.end(target, unavailable[index]));
    const task = { kind: 'search', scope: scopeOf(this.record.principal), query: plan.resolved.hostQuery } as const;
    const search = new RunningSearch(plan, ledger, this.journal, this.services, this.signals);
    const report = search.run(task, !unavailable);
    // Its failure is met in finish(), however late the assistant asks.
    report.catch(() => undefined);
    this.searches.push({ search, report });
    return report;
  }
}
