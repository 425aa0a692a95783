import { script } from '@fleetfind/bus/gateway';
import type { AuditCategory } from '@fleetfind/contracts';

/**
 * `recent` is a stream of the newest entries, and `blocks` a sorted set of the older ones, deflated. `tally` is a hash:
 * the `bytes` of all their details, the entries that are `folded`, and the time of the newest that was `dropped`.
 */
export type TrailKeys = [recent: string, tally: string, blocks: string];

export function trailKeys(category: AuditCategory): TrailKeys {
  return [`ff:audit:${category}`, `ff:audit:${category}:tally`, `ff:audit:${category}:blocks`];
}

/**
 * Gives the number of recent entries. A fourth key is a turn's hash, in which `mark` makes a repeat harmless for as
 * long as the turn exists. A full Redis lets a script go on once it has written, and allows DEL: so what admins do then
 * is recorded too.
 */
export const appendEntry = script<number>(
  'ffAppendAudit',
  `local mark, lifeMs, actor, action, details = unpack(ARGV)
  if KEYS[1] == '${trailKeys('administration')[0]}' then redis.call('DEL', 'ff:audit:nothing') end
  if KEYS[4] and redis.call('EXISTS', KEYS[4]) == 1 and redis.call('HSETNX', KEYS[4], mark, 1) == 0 then return 0 end
  redis.call('XADD', KEYS[1], '*', 'actor', actor, 'action', action, 'details', details)
  redis.call('HINCRBY', KEYS[2], 'bytes', #details)
  for key = 1, 3 do redis.call('PEXPIRE', KEYS[key], lifeMs) end
  return redis.call('XLEN', KEYS[1])`,
);

export const measureTrail = script<[entries: number, bytes: number]>(
  'ffMeasureAudit',
  `local folded, bytes = unpack(redis.call('HMGET', KEYS[2], 'folded', 'bytes'))
  return {redis.call('XLEN', KEYS[1]) + (folded or 0), tonumber(bytes or 0)}`,
);

/** Puts a block in the place of the oldest recent entries, unless another gateway, or a resend, has done so. */
export const foldEntries = script<unknown>(
  'ffFoldAudit',
  `local firstId, count, block = unpack(ARGV)
  local first = redis.call('XRANGE', KEYS[1], '-', '+', 'COUNT', 1)[1]
  if not first or first[1] ~= firstId then return end
  redis.call('XTRIM', KEYS[1], 'MAXLEN', redis.call('XLEN', KEYS[1]) - count)
  redis.call('ZADD', KEYS[3], 0, block)
  redis.call('HINCRBY', KEYS[2], 'folded', count)
  local lifeMs = redis.call('PTTL', KEYS[1])
  if lifeMs > 0 then redis.call('PEXPIRE', KEYS[3], lifeMs) end`,
);

/** Puts `rest`, if any, in the place of a block. Gives 0 if that block is no longer there. */
export const cutBlock = script<0 | 1>(
  'ffCutAudit',
  `local block, rest, count, bytes, dropped = unpack(ARGV)
  local lifeMs = redis.call('PTTL', KEYS[3])
  if redis.call('ZREM', KEYS[3], block) == 0 then return 0 end
  if rest ~= '' then redis.call('ZADD', KEYS[3], 0, rest) end
  redis.call('HINCRBY', KEYS[2], 'folded', -count)
  redis.call('HINCRBY', KEYS[2], 'bytes', -bytes)
  redis.call('HSET', KEYS[2], 'dropped', dropped)
  if lifeMs > 0 then redis.call('PEXPIRE', KEYS[3], lifeMs) end
  return 1`,
);
