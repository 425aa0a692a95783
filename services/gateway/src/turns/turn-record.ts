import type { Language, TurnRequest } from '@fleetfind/contracts';
import type { Principal } from '../auth/principal';

/** What is fixed when a turn starts. */
export interface TurnRecord {
  turnId: string;
  sessionId: string;
  principal: Principal;
  request: TurnRequest;
  language: Language;
  timeZone: string;
  /** Epoch milliseconds; ages in its queries count back from here. */
  startedAt: number;
}
