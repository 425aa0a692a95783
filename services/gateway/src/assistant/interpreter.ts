import {
  readsContents,
  type Declined,
  type KnownHost,
  type Language,
  type Plan,
  type PlanRequest,
  type PlanResponse,
} from '@fleetfind/contracts';
import { languageOf, planByModel, planByRules, turnNote, type EarlierTurn, type PlanningTask } from '@fleetfind/intent';
import { Injectable } from '@nestjs/common';
import { GATEWAY_ZONE } from '../app/gateway-zone';
import { scopeOf, type Principal } from '../auth/principal';
import { Conversations } from '../conversations/conversations';
import { Fleet } from '../fleet/fleet';
import { SavedSearches } from '../saved-searches/saved-searches';
import { Models, type ChosenModel } from './models';

export interface Utterance {
  caller: Principal;
  message: string;
  language: Language;
  timeZone: string;
  now: number;
  model?: ChosenModel;
  signal: AbortSignal;
  hosts: Promise<KnownHost[]>;
  earlier: Promise<EarlierTurn[]>;
}

/** The rules' plan, or their refusal, with the model's task if the model may take the request. */
export type Reading = Plan | (Declined & { handOver?: { client: ChosenModel['client']; task: PlanningTask } });

/** Rules first, the model for the rest. */
@Injectable()
export class Interpreter {
  constructor(
    private readonly models: Models,
    private readonly fleet: Fleet,
    private readonly conversations: Conversations,
    private readonly savedSearches: SavedSearches,
  ) {}

  async read(utterance: Utterance): Promise<Reading> {
    const { caller, message, language, timeZone, now, model, signal } = utterance;
    const [hosts, earlier, savedSearches] = await Promise.all([
      utterance.hosts,
      utterance.earlier,
      this.savedSearches.list(caller),
    ]);
    const context = { now, timeZone, hosts, savedSearches, previous: earlier.findLast(({ query }) => query)?.query };
    const plan = planByRules(message, context, language);
    if (plan.query || plan.cause === 'change' || !model) return plan;
    const { contents: mayReadContents, paths } = scopeOf(caller);
    const listHosts: PlanningTask['listHosts'] = () => this.fleet.list(caller);
    const task = { model: model.name, message, language, context, earlier, mayReadContents, paths, signal, listHosts };
    return { ...plan, handOver: { client: model.client, task } };
  }

  /** Searches and saves nothing. */
  async plan(caller: Principal, request: PlanRequest, signal: AbortSignal): Promise<PlanResponse> {
    const { message, sessionId, locale } = request;
    const language = languageOf(message, locale);
    const reading = await this.read({
      caller,
      message,
      language,
      signal,
      now: Date.now(),
      timeZone: request.timeZone ?? GATEWAY_ZONE,
      model: this.models.choose(request.model),
      hosts: this.fleet.visibleHosts(caller),
      earlier: sessionId ? this.conversations.soFar(caller, sessionId) : Promise.resolve([]),
    });
    if (reading.query) {
      const isAllowed = scopeOf(caller).contents || !readsContents(reading.query);
      return isAllowed
        ? { ...reading, planner: 'rules' }
        : { query: null, reason: turnNote('needsContents', language) };
    }
    const { handOver, reason } = reading;
    const [query, another] = handOver ? await planByModel(handOver.client, handOver.task) : [];
    if (another) return { query: null, reason: turnNote('severalSearches', language) };
    return query ? { query, planner: 'model' } : { query: null, reason };
  }
}
