export const TURN_KEY_PREFIX = 'ff:t:';

/** Turn ids by the time at which they started. */
export const RUNNING_TURNS = 'ff:turns:running';
/** Turn ids by the time at which they ended. */
export const ENDED_TURNS = 'ff:turns:ended';
/** The bytes of all logs. */
export const LOG_BYTES = 'ff:turns:bytes';
export const CANCEL_CHANNEL = 'ff:turns:cancel';

/** Hash: record, owner, epoch, commits, events, firstKept, bytes, reads, cancelled, done, and the audit's marks. */
export const metaKey = (turnId: string): string => `${TURN_KEY_PREFIX}${turnId}`;
/** A stream, and also the channel that announces the number of its last event. */
export const logKey = (turnId: string): string => `${TURN_KEY_PREFIX}${turnId}:log`;
/** Hash: what a successor needs to go on. */
export const checkpointKey = (turnId: string): string => `${TURN_KEY_PREFIX}${turnId}:checkpoint`;
export const runningByOwnerKey = (owner: string): string => `${RUNNING_TURNS}:${owner}`;
