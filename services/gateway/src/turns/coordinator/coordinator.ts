import {
  Connections,
  isOutage,
  LogReader,
  LogWriter,
  TurnLostError,
  TurnQueue,
  TurnRemovedError,
  TurnStore,
} from '@fleetfind/bus/gateway';
import { DEFAULTS } from '@fleetfind/contracts';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { setTimeout as delay } from 'node:timers/promises';
import { toPublicError } from '../../app/error-filter';
import { describeError, Log } from '../../app/log';
import { Assistant } from '../../assistant/assistant';
import { Revocations } from '../../auth/revocations';
import type { TurnRecord } from '../turn-record';
import type { Verdict } from '../turn-session';
import { CoordinatedTurn } from './coordinated-turn';
import { restoreSearches } from './search-checkpoint';
import { TurnJournal } from './turn-journal';
import { TurnServices } from './turn-services';
import { TurnSupervisor } from './turn-supervisor';

const HANDOVER_MS = 2_000;
const RETRY_MS = 500;
/** A fault that has come back this often will not go away. */
const MOST_ATTEMPTS = 10;

/** Runs turns from the queue, whichever gateway started them and however far another got with them. */
@Injectable()
export class Coordinator implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly running = new Map<TurnSupervisor, string>();

  constructor(
    private readonly connections: Connections,
    private readonly queue: TurnQueue,
    private readonly store: TurnStore,
    private readonly reader: LogReader,
    private readonly assistant: Assistant,
    private readonly services: TurnServices,
    private readonly revocations: Revocations,
    private readonly log: Log,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    await this.store.onCancel((cancelled) => {
      for (const [supervisor, turnId] of this.running) if (turnId === cancelled) supervisor.cancel();
    });
    this.queue.serve((turnId) => this.supervise(turnId));
  }

  async onModuleDestroy(): Promise<void> {
    const stopped = this.queue.stopServing();
    for (const supervisor of this.running.keys()) supervisor.release(new TurnLostError('This gateway is stopping.'));
    // Without Redis nothing can be handed over, and the turns move when their locks lapse.
    await Promise.race([stopped, delay(HANDOVER_MS, undefined, { ref: false })]);
  }

  private async supervise(turnId: string): Promise<void> {
    const supervisor = new TurnSupervisor();
    this.running.set(supervisor, turnId);
    let writer: LogWriter | undefined;
    try {
      writer = await this.claim(turnId);
      if (writer) await this.coordinate(writer, supervisor);
    } catch (error) {
      supervisor.release(error);
      if (error instanceof TurnLostError) throw error;
      if (writer && writer.claim.epoch >= MOST_ATTEMPTS && !isOutage(error)) return await this.giveUp(turnId, error);
      this.log.warn({ turnId, error: describeError(error) }, 'turn interrupted, to be taken up again');
      await delay(RETRY_MS);
      throw error;
    } finally {
      supervisor.stop();
      this.running.delete(supervisor);
    }
  }

  private claim(turnId: string): Promise<LogWriter | undefined> {
    return LogWriter.claim(this.connections, this.reader, turnId);
  }

  /** Ends the stream with what it has. A fresh claim fences off whatever the failed attempt still writes. */
  private async giveUp(turnId: string, fault: unknown): Promise<void> {
    const writer = await this.claim(turnId);
    if (!writer) return;
    const { code, message } = toPublicError(fault, this.log, { turnId });
    let total = 0;
    try {
      for await (const item of writer.replay()) total += item.type === 'hits' ? item.hits.length : 0;
    } catch {
      // Nobody can read this log to its end.
      return this.store.remove(turnId);
    }
    writer.append({ type: 'error', code, message });
    writer.append({ type: 'done', total, truncated: false, outcome: 'failed' });
    await writer.flushed();
  }

  private async coordinate(writer: LogWriter, supervisor: TurnSupervisor): Promise<void> {
    const { turnId } = writer.claim;
    const record = JSON.parse(writer.claim.record) as TurnRecord;
    supervisor.watch(writer, record.request.abandonAfterSeconds ?? DEFAULTS.abandonAfterSeconds);
    supervisor.untilStopped(this.revocations.watch(record.principal, () => supervisor.cancel()));
    const journal = new TurnJournal(writer);
    const [checkpoint] = await Promise.all([writer.loadCheckpoint(), journal.replay()]);
    const turn = new CoordinatedTurn(record, journal, this.services, supervisor, restoreSearches(checkpoint));
    const { outcome, total } = await this.respond(turn)
      .then((verdict) => turn.finish(verdict))
      .catch((error: unknown) => {
        if (error instanceof TurnRemovedError) turn.withdraw();
        throw error;
      });
    const durationMs = Date.now() - record.startedAt;
    this.log.info(
      { turnId, user: record.principal.name, outcome, total, durationMs, attempt: writer.claim.epoch },
      'turn ended',
    );
  }

  private async respond(turn: CoordinatedTurn): Promise<Verdict | undefined> {
    try {
      return await this.assistant.respond(turn);
    } catch (error) {
      if (error instanceof TurnLostError || isOutage(error)) throw error;
      if (!turn.signal.aborted) turn.reportError(toPublicError(error, this.log, { turnId: turn.record.turnId }));
      return 'failed';
    }
  }
}
