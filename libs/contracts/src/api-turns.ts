import { z } from 'zod';
import type { Declined } from './assistant';
import type { Outcome, Planner, TurnEvent } from './events';
import { LIMITS } from './limits';
import { querySchema, type Action, type Query } from './query';
import { timeZoneSchema } from './time';

const callerName = z.string().min(1).max(200);
const message = z.string().trim().min(1).max(LIMITS.messageLength);

const wording = {
  sessionId: callerName.optional().describe("The caller's name for a conversation"),
  timeZone: timeZoneSchema.optional().describe("For words such as yesterday. Default: the gateway's zone"),
  locale: z.string().max(35).optional().describe('Decides the language when the message does not'),
  model: callerName.optional(),
};

export const turnRequestSchema = z
  .strictObject({
    message: message.optional(),
    query: querySchema.optional(),
    ...wording,
    requestId: callerName.optional().describe('Repeating it resumes the same turn'),
    abandonAfterSeconds: z.number().min(1).max(86_400).optional(),
    everyHit: z.boolean().optional().describe('Lifts the default limits, as for an export'),
    replaces: callerName.optional().describe('A turn of this conversation that this one regenerates'),
  })
  .refine(({ message, query }) => (message === undefined) !== (query === undefined), 'give either message or query')
  .meta({ id: 'TurnRequest' });
export type TurnRequest = z.infer<typeof turnRequestSchema>;

export const planRequestSchema = z.strictObject({ message, ...wording }).meta({ id: 'PlanRequest' });
export type PlanRequest = z.infer<typeof planRequestSchema>;
export type PlanResponse = { query: Query; planner: Planner; action?: Action } | Pick<Declined, 'query' | 'reason'>;

/** POST /api/turns starts a turn without streaming it. */
export interface StartedTurn {
  turnId: string;
  sessionId: string;
}

/** GET /api/turns gives `{turns}`: the caller's running turns, or everyone's for an admin. */
export interface RunningTurn {
  turnId: string;
  user: string;
  startedAt: string;
  /** The queries that it has started. The message stays with its owner. */
  queries: Query[];
}

/** GET /api/models. Empty when no model is configured; the first is the default. */
export interface ModelList {
  models: string[];
}

/** GET /api/conversations gives `{conversations}`, newest first. */
export interface ConversationSummary {
  sessionId: string;
  title: string;
  updatedAt: string;
}

export interface ConversationTurn {
  turnId: string;
  message?: string;
  query?: Query;
  startedAt: string;
  /** Absent while it runs. */
  outcome?: Outcome;
  /** The whole stream can still be read from GET /api/chat/stream. */
  replayable: boolean;
  /** Once it has ended: its events through `done`, with only the first hits. */
  transcript: TurnEvent[];
}

/** GET /api/conversations/:sessionId; PATCH takes `{title}`; DELETE removes it. */
export interface Conversation extends ConversationSummary {
  turns: ConversationTurn[];
}

export const renameConversationSchema = z.strictObject({ title: z.string().trim().min(1).max(200) });

/** PUT and DELETE /api/saved-searches/:name; GET /api/saved-searches gives `{savedSearches}`. */
export const saveSearchSchema = z.strictObject({
  query: querySchema,
  message: message.optional().describe('The words that gave the query, so that "today" moves on with each run'),
  timeZone: wording.timeZone,
});
export type SaveSearch = z.infer<typeof saveSearchSchema>;

export interface SavedSearch {
  name: string;
  query: Query;
  savedAt: string;
}
