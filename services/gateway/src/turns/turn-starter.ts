import { TurnQueue, TurnStore, type LogItem } from '@fleetfind/bus/gateway';
import { FleetfindError, type TurnRequest } from '@fleetfind/contracts';
import { languageOf } from '@fleetfind/intent';
import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { Capacity } from '../app/capacity';
import { GATEWAY_ZONE } from '../app/gateway-zone';
import type { Principal } from '../auth/principal';
import { checkRights } from './search-rights';
import { TurnAccess } from './turn-access';
import { turnIdFor } from './turn-id';
import { TurnObservers } from './turn-observers';
import type { TurnRecord } from './turn-record';

const OPENING = { en: 'On it.\n\n', zh: '好的，马上处理。\n\n' };

function openingEvents({ turnId, sessionId, request, language, startedAt }: TurnRecord): LogItem[] {
  return [
    { type: 'turn', turnId, sessionId, message: request.message, startedAt: new Date(startedAt).toISOString() },
    { type: 'delta', content: OPENING[language], source: 'opening' },
  ];
}

@Injectable()
export class TurnStarter {
  constructor(
    private readonly store: TurnStore,
    private readonly queue: TurnQueue,
    private readonly access: TurnAccess,
    private readonly observers: TurnObservers,
    private readonly capacity: Capacity,
  ) {}

  /** A repeated `requestId` gives the turn that it started the first time. */
  async start(caller: Principal, request: TurnRequest): Promise<TurnRecord> {
    if (request.query) checkRights(caller, request.query);
    const record: TurnRecord = {
      turnId: turnIdFor(caller.userId, request.requestId),
      sessionId: request.sessionId ?? randomUUID(),
      principal: caller,
      request,
      language: languageOf(request.message ?? '', request.locale),
      timeZone: request.timeZone ?? GATEWAY_ZONE,
      startedAt: Date.now(),
    };
    const { turnsPerUser } = this.capacity;
    const turn = {
      turnId: record.turnId,
      owner: caller.userId,
      record: JSON.stringify(record),
      items: openingEvents(record),
    };
    const created = await this.store.create(turn, turnsPerUser);
    if (created === 'exists') return this.access.open(caller, record.turnId);
    if (created === 'too-many') {
      throw new FleetfindError(
        429,
        'too-many-turns',
        `You have ${turnsPerUser} turns running, which is the limit. Cancel one or wait.`,
      );
    }
    try {
      await this.observers.notify((observer) => observer.started?.(record));
    } catch (error) {
      await this.store.remove(record.turnId);
      throw error;
    }
    await this.queue.add(record.turnId);
    return record;
  }
}
