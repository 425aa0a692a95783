import { TurnStore } from '@fleetfind/bus/gateway';
import {
  FleetfindError,
  shorten,
  type Conversation,
  type ConversationSummary,
  type TurnEvent,
} from '@fleetfind/contracts';
import type { EarlierTurn } from '@fleetfind/intent';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { Principal } from '../auth/principal';
import { UserRemovals } from '../auth/user-removals';
import { TurnObservers } from '../turns/turn-observers';
import type { TurnRecord } from '../turns/turn-record';
import type { ConversationId } from './conversation-scripts';
import { ConversationStore, type StoredTurn } from './conversation-store';

const ANSWER_LENGTH = 1_000;

const idOf = ({ principal: { userId }, sessionId }: TurnRecord): ConversationId => ({ userId, sessionId });

/** The turns as their owner sees them: one that regenerates another stands in its place. */
function arrange(turns: readonly StoredTurn[]): StoredTurn[] {
  const arranged: StoredTurn[] = [];
  const places = new Map<string | undefined, number>();
  for (const turn of turns) {
    const place = places.get(turn.replaces) ?? arranged.length;
    places.set(turn.turnId, place);
    arranged[place] = turn;
  }
  return arranged;
}

function answerIn(transcript: readonly TurnEvent[]): string | undefined {
  const parts = transcript.map((event) => (event.type === 'delta' && event.source === 'model' ? event.content : ''));
  return shorten(parts.join(''), ANSWER_LENGTH) || undefined;
}

@Injectable()
export class Conversations implements OnModuleInit {
  constructor(
    private readonly store: ConversationStore,
    private readonly observers: TurnObservers,
    private readonly turnStore: TurnStore,
    private readonly removals: UserRemovals,
  ) {}

  onModuleInit(): void {
    this.removals.add((userId) => this.removeAll(userId));
    this.observers.add({
      started: (record) => this.begin(record),
      searching: (record, call) => this.store.noteSearch(idOf(record), record.turnId, call.args),
      ended: (record, { done: { outcome }, transcript }) =>
        this.store.endTurn(idOf(record), record.turnId, { outcome, answer: answerIn(transcript) }, transcript),
    });
  }

  /** What came before a turn, oldest first. A turn that regenerates another follows what that one followed. */
  async before(record: TurnRecord): Promise<EarlierTurn[]> {
    const turns = await this.store.turns(idOf(record));
    const { turnId } = record;
    const upToThis = turns.slice(0, turns.findIndex((turn) => turn.turnId === turnId) + 1);
    const arranged = arrange(upToThis);
    const place = arranged.findIndex((turn) => turn.turnId === turnId);
    return arranged.slice(0, place).map(toEarlierTurn);
  }

  /** What a new turn would follow. */
  async soFar(caller: Principal, sessionId: string): Promise<EarlierTurn[]> {
    const id = { userId: caller.userId, sessionId };
    const turns = await this.store.turns(id);
    return (await this.store.find(id, caller)) ? arrange(turns).map(toEarlierTurn) : [];
  }

  list(caller: Principal): Promise<ConversationSummary[]> {
    return this.store.list(caller.userId, caller);
  }

  async open(caller: Principal, sessionId: string): Promise<Conversation> {
    const id = { userId: caller.userId, sessionId };
    // Rights are checked after the read, so that they cover every turn in it.
    const stored = await this.store.turns(id);
    const summary = await this.require(caller, sessionId);
    const turns = arrange(stored).map(async ({ turnId, message, query, startedAt, outcome }) => {
      const [replayable, transcript] = await Promise.all([
        this.turnStore.isReplayable(turnId),
        outcome ? this.store.transcript(id, turnId) : [],
      ]);
      return { turnId, message, query, startedAt, outcome, replayable, transcript };
    });
    return { ...summary, turns: await Promise.all(turns) };
  }

  async rename(caller: Principal, sessionId: string, title: string): Promise<ConversationSummary> {
    const summary = await this.require(caller, sessionId);
    await this.store.rename({ userId: caller.userId, sessionId }, title);
    return { ...summary, title };
  }

  async remove(caller: Principal, sessionId: string): Promise<void> {
    await this.require(caller, sessionId);
    await this.erase({ userId: caller.userId, sessionId });
  }

  private async begin(record: TurnRecord): Promise<void> {
    const { replaces } = record.request;
    const isInConversation = async (): Promise<boolean> =>
      (await this.store.turns(idOf(record))).some(({ turnId }) => turnId === replaces);
    if (replaces !== undefined && !(await isInConversation())) {
      const message = 'The turn to regenerate is not in this conversation. Check sessionId and replaces.';
      throw new FleetfindError(404, 'not-found', message);
    }
    if (await this.store.addTurn(idOf(record), record)) return;
    throw new FleetfindError(
      404,
      'not-found',
      'You have no such conversation under your present rights. Use another sessionId.',
    );
  }

  private async removeAll(userId: string): Promise<void> {
    for (const sessionId of await this.store.everySessionId(userId)) await this.erase({ userId, sessionId });
  }

  /** The logs go first, so that a failure half-way leaves something that can be deleted again. */
  private async erase(id: ConversationId): Promise<void> {
    await Promise.all((await this.store.turnsWithLogs(id)).map((turnId) => this.turnStore.remove(turnId)));
    await this.store.remove(id);
  }

  private async require(caller: Principal, sessionId: string): Promise<ConversationSummary> {
    const summary = await this.store.find({ userId: caller.userId, sessionId }, caller);
    if (summary) return summary;
    throw new FleetfindError(
      404,
      'not-found',
      'You have no such conversation. It may have been deleted or have expired.',
    );
  }
}

function toEarlierTurn({ message, searched, answer }: StoredTurn): EarlierTurn {
  return { message, query: searched, answer };
}
