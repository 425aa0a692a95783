import { promisify } from 'node:util';
import { deflateRawSync, inflateRaw } from 'node:zlib';
import {
  DAY_MS,
  shorten,
  type ConversationSummary,
  type Grant,
  type Outcome,
  type Query,
  type TurnEvent,
} from '@fleetfind/contracts';
import { describeQuery } from '@fleetfind/intent';
import { Injectable } from '@nestjs/common';
import { Redis } from 'ioredis';
import { GatewaySettings } from '../app/gateway-settings';
import { readEnv, wholeNumber } from '../app/env-settings';
import { grantOf, includesRights } from '../auth/principal';
import type { TurnRecord } from '../turns/turn-record';
import {
  addTurn,
  indexKeys,
  keysOf,
  readTurns,
  removeConversation,
  setIfPresent,
  type ConversationId,
} from './conversation-scripts';

const TURNS_KEPT = 200;
/** For each user; unnamed ones are counted apart, so that a script cannot push out a person's. */
const CONVERSATIONS_KEPT = 1_000;
const TITLE_LENGTH = 60;

export interface StoredTurn {
  turnId: string;
  message?: string;
  query?: Query;
  startedAt: string;
  replaces?: string;
  /** The last query that it ran. */
  searched?: Query;
  outcome?: Outcome;
  /** The start of what the model said. */
  answer?: string;
}

function titleOf(record: TurnRecord): string {
  const { message, query = {} } = record.request;
  return shorten((message ?? describeQuery(query, record)).replace(/\s+/g, ' '), TITLE_LENGTH);
}

/**
 * Each user's conversations. One that its caller never named, as a script's single search, is kept for a day
 * in case it is followed up, and is not listed.
 */
@Injectable()
export class ConversationStore {
  private readonly keepMs: number;

  constructor(
    private readonly redis: Redis,
    settings: GatewaySettings,
  ) {
    const env = readEnv(settings, { FLEETFIND_CONVERSATION_DAYS: wholeNumber(90, 3_650) });
    this.keepMs = env.FLEETFIND_CONVERSATION_DAYS * DAY_MS;
  }

  /** False if the conversation holds what the turn's caller may not see. */
  async addTurn(id: ConversationId, record: TurnRecord): Promise<boolean> {
    const { turnId, startedAt, request } = record;
    const { message, query, replaces } = request;
    const turn: StoredTurn = { turnId, message, query, replaces, startedAt: new Date(startedAt).toISOString() };
    const named = request.sessionId === undefined ? 0 : 1;
    const values = [
      JSON.stringify(turn),
      titleOf(record),
      startedAt,
      named,
      this.keepMs,
      DAY_MS,
      TURNS_KEPT,
      CONVERSATIONS_KEPT,
    ];
    const grant = JSON.stringify(grantOf(record.principal));
    for (let expected = grant; ;) {
      const held = await addTurn(this.redis, keysOf(id), [id.sessionId, turnId, ...values, grant, expected]);
      if (Array.isArray(held)) {
        await Promise.all(held.map((sessionId) => this.remove({ ...id, sessionId })));
        return true;
      }
      if (!includesRights(record.principal, JSON.parse(held) as Grant)) return false;
      expected = held;
    }
  }

  async noteSearch(id: ConversationId, turnId: string, searched: Query): Promise<void> {
    const [hash] = keysOf(id);
    await setIfPresent(this.redis, [hash], [`turn:${turnId}`, `searched:${turnId}`, JSON.stringify({ searched })]);
  }

  async endTurn(
    id: ConversationId,
    turnId: string,
    end: Pick<StoredTurn, 'outcome' | 'answer'>,
    transcript: TurnEvent[],
  ): Promise<void> {
    // A transcript is small, and `done` would wait longer for the thread pool than for this.
    const packed = deflateRawSync(JSON.stringify(transcript), { level: 1 });
    const fields = [`end:${turnId}`, JSON.stringify(end), `transcript:${turnId}`, packed];
    await setIfPresent(this.redis, [keysOf(id)[0]], [`turn:${turnId}`, ...fields]);
  }

  /** In the order in which they started, with those that were regenerated since. */
  async turns(id: ConversationId): Promise<StoredTurn[]> {
    const rows = await readTurns(this.redis, keysOf(id).slice(0, 2), []);
    return rows.map((parts) => Object.assign({}, ...parts.map((part) => JSON.parse(part ?? '{}'))) as StoredTurn);
  }

  async transcript(id: ConversationId, turnId: string): Promise<TurnEvent[]> {
    const packed = await this.redis.hgetBuffer(keysOf(id)[0], `transcript:${turnId}`);
    return packed ? (JSON.parse(String(await promisify(inflateRaw)(packed))) as TurnEvent[]) : [];
  }

  /** Undefined too if `rights` are narrower than those of its last turn, which include all earlier ones. */
  async find(id: ConversationId, rights: Grant): Promise<ConversationSummary | undefined> {
    const [title, updatedAt, grant] = await this.redis.hmget(keysOf(id)[0], 'title', 'updatedAt', 'grant');
    if (!title || !grant || !includesRights(rights, JSON.parse(grant) as Grant)) return undefined;
    return { sessionId: id.sessionId, title, updatedAt: new Date(Number(updatedAt)).toISOString() };
  }

  async list(userId: string, rights: Grant): Promise<ConversationSummary[]> {
    const sessionIds = await this.redis.zrevrange(indexKeys(userId)[0], 0, -1);
    const found = await Promise.all(sessionIds.map((sessionId) => this.find({ userId, sessionId }, rights)));
    return found.filter((summary) => summary !== undefined);
  }

  /** Listed or not. */
  async everySessionId(userId: string): Promise<string[]> {
    return (await Promise.all(indexKeys(userId).map((index) => this.redis.zrevrange(index, 0, -1)))).flat();
  }

  async rename(id: ConversationId, title: string): Promise<void> {
    await setIfPresent(this.redis, [keysOf(id)[0]], ['title', 'title', title]);
  }

  /** Includes turns that have dropped out of a long conversation. */
  turnsWithLogs(id: ConversationId): Promise<string[]> {
    return this.redis.zrevrange(keysOf(id)[2], 0, -1);
  }

  async remove(id: ConversationId): Promise<void> {
    await removeConversation(this.redis, keysOf(id), [id.sessionId]);
  }
}
