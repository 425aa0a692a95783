import { createHash } from 'node:crypto';
import { promisify } from 'node:util';
import { deflateRaw, inflateRaw } from 'node:zlib';
import { metaKey, script } from '@fleetfind/bus/gateway';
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

export interface ConversationId {
  userId: string;
  sessionId: string;
}

const indexKeys = (userId: string): [named: string, unnamed: string] => [
  `ff:conversations:${userId}`,
  `ff:conversations:${userId}:unnamed`,
];

/** A hash of the title and the parts of each turn, the order of the turns, and the turns whose logs may exist. */
function keysOf({
  userId,
  sessionId,
}: ConversationId): [hash: string, order: string, logs: string, ...indexes: string[]] {
  const indexes = indexKeys(userId);
  const hash = `${indexes[0]}:${createHash('sha256').update(sessionId).digest('base64url')}`;
  return [hash, `${hash}:order`, `${hash}:logs`, ...indexes];
}

/** Gives the conversations that are now over the cap; or, adding nothing, the grant held if it is not as expected. */
const addTurn = script<string | string[]>(
  'ffAddConversationTurn',
  `local session, id, turn, title, now, named, keepMs, dayMs, kept, cap, grant, expected = unpack(ARGV)
  local held = redis.call('HGET', KEYS[1], 'grant')
  if held and held ~= expected then return held end
  if redis.call('HSETNX', KEYS[1], 'turn:' .. id, turn) == 0 then return {} end
  redis.call('HSETNX', KEYS[1], 'title', title)
  redis.call('HSET', KEYS[1], 'updatedAt', now, 'grant', grant)
  if redis.call('RPUSH', KEYS[2], id) > tonumber(kept) then
    local old = redis.call('LPOP', KEYS[2])
    redis.call('HDEL', KEYS[1], 'turn:' .. old, 'searched:' .. old, 'end:' .. old, 'transcript:' .. old)
  end
  -- Three looks for each one added keep the set within about one and a half times the logs that exist.
  for _, earlier in ipairs(redis.call('ZRANDMEMBER', KEYS[3], 3) or {}) do
    if redis.call('EXISTS', '${metaKey('')}' .. earlier) == 0 then redis.call('ZREM', KEYS[3], earlier) end
  end
  redis.call('ZADD', KEYS[3], now, id)
  for i = 1, 3 do redis.call('PEXPIRE', KEYS[i], named == '1' and keepMs or dayMs) end
  local index = KEYS[named == '1' and 4 or 5]
  redis.call('ZREM', KEYS[5], session)
  redis.call('ZADD', index, now, session)
  redis.call('ZREMRANGEBYSCORE', KEYS[4], '-inf', now - keepMs)
  redis.call('ZREMRANGEBYSCORE', KEYS[5], '-inf', now - dayMs)
  redis.call('PEXPIRE', KEYS[4], keepMs)
  redis.call('PEXPIRE', KEYS[5], dayMs)
  return redis.call('ZRANGE', index, 0, -1 - cap)`,
);

/** Writes only while ARGV[1] is a field, so that a late write cannot bring a deleted conversation back. */
const setIfPresent = script<number>(
  'ffSetConversationFields',
  `if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0 then return 0 end
  redis.call('HSET', KEYS[1], unpack(ARGV, 2))
  return 1`,
);

/** Not a MULTI, which a full Redis refuses even when it only deletes. */
const removeConversation = script<unknown>(
  'ffRemoveConversation',
  `redis.call('UNLINK', KEYS[1], KEYS[2], KEYS[3])
  for index = 4, 5 do redis.call('ZREM', KEYS[index], ARGV[1]) end`,
);

const readTurns = script<(string | null)[][]>(
  'ffReadConversationTurns',
  `local turns = {}
  for i, id in ipairs(redis.call('LRANGE', KEYS[2], 0, -1)) do
    turns[i] = redis.call('HMGET', KEYS[1], 'turn:' .. id, 'searched:' .. id, 'end:' .. id)
  end
  return turns`,
);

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
    const packed = await promisify(deflateRaw)(JSON.stringify(transcript), { level: 1 });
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
