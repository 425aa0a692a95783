import { eventsOf, LogReader, turnGone, TurnStore, type StoredTurn } from '@fleetfind/bus/gateway';
import { FleetfindError, type RunningTurn, type TurnEvent } from '@fleetfind/contracts';
import { Injectable } from '@nestjs/common';
import { AuditTrail } from '../audit/audit-trail';
import { covers, includesRights, type Principal } from '../auth/principal';
import { PLAN_FIELD, type SearchPlan } from './coordinator/search-checkpoint';
import { isTurnOf } from './turn-id';
import type { TurnRecord } from './turn-record';

export interface OpenedTurn extends Omit<StoredTurn, 'record'> {
  record: TurnRecord;
}

const noSuchTurn = (): FleetfindError =>
  new FleetfindError(404, 'unknown-turn', 'You have no such turn. Check its id, and who you are signed in as.');

/** Turns as their owners, and admins, may reach them. */
@Injectable()
export class TurnAccess {
  constructor(
    private readonly store: TurnStore,
    private readonly reader: LogReader,
    private readonly audit: AuditTrail,
  ) {}

  async inspect(caller: Principal, turnId: string): Promise<OpenedTurn> {
    const turn = await this.find(turnId);
    if (!turn) throw isTurnOf(caller.userId, turnId) ? turnGone() : noSuchTurn();
    if (!owns(caller, turn.record)) throw noSuchTurn();
    return turn;
  }

  /** For reading from the first event. */
  async open(caller: Principal, turnId: string): Promise<TurnRecord> {
    const { record, firstKept } = await this.inspect(caller, turnId);
    if (firstKept > 1) throw turnGone();
    return record;
  }

  /** From the first event through `done`. Rejects if `signal` aborts before then. */
  async *events({ turnId }: TurnRecord, signal: AbortSignal): AsyncGenerator<TurnEvent[], void> {
    for await (const { items } of this.reader.follow(turnId, { after: 0 }, signal)) yield items.flatMap(eventsOf);
    signal.throwIfAborted();
  }

  async cancel(caller: Principal, turnId: string): Promise<void> {
    const turn = await this.find(turnId);
    const { record, done } = turn && oversees(caller, turn.record) ? turn : await this.inspect(caller, turnId);
    if (done) return;
    await this.store.cancel(turnId);
    if (!owns(caller, record))
      await this.audit.record(caller.name, 'turn-admin.cancel', { turnId, user: record.principal.name });
  }

  async running(caller: Principal): Promise<RunningTurn[]> {
    const everyone = caller.role === 'admin';
    const turns = await Promise.all(
      (await this.store.running(everyone ? undefined : caller.userId)).map((turnId) => this.find(turnId)),
    );
    const records = turns.flatMap((turn) =>
      turn && (oversees(caller, turn.record) || owns(caller, turn.record)) ? [turn.record] : [],
    );
    return Promise.all(
      records
        .sort((a, b) => a.startedAt - b.startedAt)
        .map(async ({ turnId, principal, startedAt }) => ({
          turnId,
          user: principal.name,
          startedAt: new Date(startedAt).toISOString(),
          queries: (await this.store.checkpointed(turnId, PLAN_FIELD)).map(
            (json) => (JSON.parse(json) as SearchPlan).call.args,
          ),
        })),
    );
  }

  private async find(turnId: string): Promise<OpenedTurn | undefined> {
    const stored = /^\w+$/.test(turnId) ? await this.store.find(turnId) : undefined;
    return stored && { ...stored, record: JSON.parse(stored.record) as TurnRecord };
  }
}

function owns(caller: Principal, { principal }: TurnRecord): boolean {
  return covers(caller, principal);
}

function oversees(caller: Principal, { principal }: TurnRecord): boolean {
  return caller.role === 'admin' && includesRights(caller, principal);
}
