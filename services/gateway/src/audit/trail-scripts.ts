import { script } from '@fleetfind/bus/gateway';
import type { AuditCategory } from '@fleetfind/contracts';

export const trailKey = (category: AuditCategory): string => `ff:audit:${category}`;
/** A hash: the `bytes` of the category's details, and the time of the newest entry that was `dropped`. */
export const tallyKey = (category: AuditCategory): string => `ff:audit:${category}:tally`;

/** Drops the oldest entries while `due(time)` holds, but only so many that Redis is not held up. Says if more wait. */
const DROP_WHILE = `
local function dropWhile(due)
  for _ = 1, 500 do
    local oldest = redis.call('XRANGE', KEYS[1], '-', '+', 'COUNT', 1)[1]
    local time = oldest and string.match(oldest[1], '%d+')
    if not oldest or not due(tonumber(time)) then return 0 end
    redis.call('XDEL', KEYS[1], oldest[1])
    redis.call('HINCRBY', KEYS[2], 'bytes', -#oldest[2][6])
    redis.call('HSET', KEYS[2], 'dropped', time)
  end
  return 1
end`;

/** Keys: trail, tally. Argument: the time of the oldest entry to keep. */
export const dropExpired = script<0 | 1>(
  'ffDropExpiredAudit',
  `${DROP_WHILE}
  return dropWhile(function(time) return time < tonumber(ARGV[1]) end)`,
);

/**
 * Keys: trail, tally, and perhaps a turn's hash, in which `mark` makes a repeat harmless for as long as the turn exists.
 * A full Redis lets a script go on once it has written, and allows DEL: so what admins do then is recorded too.
 */
export const appendEntry = script<unknown>(
  'ffAppendAudit',
  `${DROP_WHILE}
  local mark, maxEntries, maxBytes, lifeMs, actor, action, details = unpack(ARGV)
  if KEYS[1] == '${trailKey('administration')}' then redis.call('DEL', 'ff:audit:nothing') end
  if KEYS[3] and redis.call('EXISTS', KEYS[3]) == 1 and redis.call('HSETNX', KEYS[3], mark, 1) == 0 then return end
  redis.call('XADD', KEYS[1], '*', 'actor', actor, 'action', action, 'details', details)
  redis.call('HINCRBY', KEYS[2], 'bytes', #details)
  local function overLimit()
    return redis.call('XLEN', KEYS[1]) > tonumber(maxEntries)
      or tonumber(redis.call('HGET', KEYS[2], 'bytes')) > tonumber(maxBytes)
  end
  if overLimit() then dropWhile(overLimit) end
  redis.call('PEXPIRE', KEYS[1], lifeMs)
  redis.call('PEXPIRE', KEYS[2], lifeMs)`,
);
