import type { LogPlace } from '@fleetfind/bus/gateway';
import { FleetfindError } from '@fleetfind/contracts';
import { createHash, randomUUID } from 'node:crypto';

const STEM_LENGTH = 16;
const CURSOR = /^([0-9a-z]{22})\.(\d{1,15})(?:\.([0-9a-z]{1,4}))?$/;

function digest(parts: string[], length: number): string {
  const hex = createHash('sha256').update(JSON.stringify(parts)).digest('hex');
  return BigInt(`0x${hex}`).toString(36).slice(-length);
}

/**
 * The same user and requestId always give the same id, which makes starting a turn idempotent.
 * Its tail names its owner, so that an expired turn is 410 for them and 404 for anyone else.
 */
export function turnIdFor(userId: string, requestId: string = randomUUID()): string {
  const stem = digest([userId, requestId], STEM_LENGTH);
  return stem + digest([stem, userId], 6);
}

export function isTurnOf(userId: string, turnId: string): boolean {
  return turnId.slice(STEM_LENGTH) === digest([turnId.slice(0, STEM_LENGTH), userId], 6);
}

export interface Cursor extends LogPlace {
  turnId: string;
}

export const formatCursor = (turnId: string, after: number, writer?: string): string =>
  writer ? `${turnId}.${after}.${writer}` : `${turnId}.${after}`;

export function badCursor(cause: string): FleetfindError {
  return new FleetfindError(
    400,
    'bad-cursor',
    `Last-Event-ID ${cause}. Send the id of the last event received, or none.`,
  );
}

export function parseCursor(text: string): Cursor {
  const [, turnId, after, writer] = CURSOR.exec(text) ?? [];
  if (!turnId) throw badCursor('is not the id of an event');
  return { turnId, after: Number(after), writer };
}
