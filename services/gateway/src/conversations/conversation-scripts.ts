import { createHash } from 'node:crypto';
import { metaKey, script } from '@fleetfind/bus/gateway';

export interface ConversationId {
  userId: string;
  sessionId: string;
}

export const indexKeys = (userId: string): [named: string, unnamed: string] => [
  `ff:conversations:${userId}`,
  `ff:conversations:${userId}:unnamed`,
];

/** A hash of the title and the parts of each turn, the order of the turns, and the turns whose logs may exist. */
export function keysOf({
  userId,
  sessionId,
}: ConversationId): [hash: string, order: string, logs: string, ...indexes: string[]] {
  const indexes = indexKeys(userId);
  const hash = `${indexes[0]}:${createHash('sha256').update(sessionId).digest('base64url')}`;
  return [hash, `${hash}:order`, `${hash}:logs`, ...indexes];
}

/** Gives the conversations that are now over the cap; or, adding nothing, the grant held if it is not as expected. */
export const addTurn = script<string | string[]>(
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
export const setIfPresent = script<number>(
  'ffSetConversationFields',
  `if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0 then return 0 end
  redis.call('HSET', KEYS[1], unpack(ARGV, 2))
  return 1`,
);

/** Not a MULTI, which a full Redis refuses even when it only deletes. */
export const removeConversation = script<unknown>(
  'ffRemoveConversation',
  `redis.call('UNLINK', KEYS[1], KEYS[2], KEYS[3])
  for index = 4, 5 do redis.call('ZREM', KEYS[index], ARGV[1]) end`,
);

export const readTurns = script<(string | null)[][]>(
  'ffReadConversationTurns',
  `local turns = {}
  for i, id in ipairs(redis.call('LRANGE', KEYS[2], 0, -1)) do
    turns[i] = redis.call('HMGET', KEYS[1], 'turn:' .. id, 'searched:' .. id, 'end:' .. id)
  end
  return turns`,
);
