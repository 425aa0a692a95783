import {
  actionSchema,
  querySchema,
  type Declined,
  type Language,
  type Plan,
  type PlanContext,
  type Query,
} from '@fleetfind/contracts';
import { languageOf } from '../language';
import { assemble } from './assemble';
import { pastedCommandIn, planCommand } from './commands';
import { complete } from './complete';
import { decline } from './decline';
import { withoutDecoration } from './decoration';
import { isFollowUp, refine } from './follow-up';
import { refuseIdleTalk } from './idle-talk';
import { Refusal, type Clause, type Fault } from './meaning';
import { refuseOtherMoods } from './mood';
import { parse } from './parse';
import { refuseRelations } from './relations';
import { savedSearchIn, splitSaving } from './saved-searches';

/** The fault to report when a request has several. */
const GRAVEST: Fault[] = ['change', 'inexpressible', 'unknown', 'either', 'relative-path', 'name-or-text', 'vague'];
const ASKS_HOW =
  /^\W*(?:how (?:do|does|to|can|should)|why|explain|should i|what (?:does|is)|is it safe)\b|怎么|如何|怎样|为什么|为啥/i;

function refuseFaults(clauses: Clause[], message: string): void {
  for (const fault of GRAVEST) {
    const parts = clauses.filter((clause) => clause.fault === fault).map(({ text }) => text);
    // "How do I delete old logs?" is a question for a model, not an order.
    if (parts.length > 0)
      throw new Refusal(fault === 'change' && ASKS_HOW.test(message) ? 'unknown' : fault, parts.join(' … '));
  }
}

function planSentence(message: string, context: PlanContext): Plan {
  const clauses = parse(message, context);
  refuseFaults(clauses, message);
  refuseOtherMoods(clauses, message);
  refuseRelations(clauses, message);
  const draft = assemble(clauses);
  const { query, content, action } = draft;
  const base = isFollowUp(draft) ? context.previous : undefined;
  refuseIdleTalk(draft, base, message);
  complete(draft, base, message);
  if (base) return { query: refine(base, draft), action };
  return { query: content.pattern ? { ...query, content: { ...content, pattern: content.pattern } } : query, action };
}

function planSearch(message: string, context: PlanContext): Plan {
  const pasted = pastedCommandIn(message);
  if (!pasted) return planSentence(withoutDecoration(message), context);
  const query = planCommand(pasted.line, context);
  const clauses = parse(pasted.around, context);
  refuseFaults(clauses, message);
  const {
    query: { hosts, ...others },
    content,
    action,
    openTimes,
  } = assemble(clauses);
  if (Object.keys({ ...others, ...content }).length + openTimes.length > 0)
    throw new Refusal('conflict', pasted.around);
  return { query: { hosts, ...query }, action };
}

function planRequest(message: string, context: PlanContext): Plan {
  const saved = savedSearchIn(message, context);
  if (saved) return { query: saved };
  const { request, name } = splitSaving(message);
  if (name === undefined) return planSearch(request, context);
  const plan: Partial<Plan> = request.trim() ? planSearch(request, context) : { query: context.previous };
  if (!plan.query) throw new Refusal('no-previous', message);
  if (plan.action) throw new Refusal('conflict', message.slice(request.length));
  return { query: plan.query, action: { kind: 'save', name } };
}

function validated({ query, action }: Plan, message: string): Plan {
  const checked = querySchema.safeParse(query);
  const issue = (checked.error ?? (action && actionSchema.safeParse(action).error))?.issues[0];
  if (issue) throw new Refusal('inexpressible', message);
  const plain = JSON.parse(JSON.stringify(query)) as Query;
  return action ? { query: plain, action } : { query: plain };
}

/** Plans a request only if every word of it is accounted for; otherwise says which part is not. */
export function planByRules(message: string, context: PlanContext, language?: Language): Plan | Declined {
  try {
    return validated(planRequest(message.trim(), context), message);
  } catch (error) {
    if (error instanceof Refusal) return decline(error, language ?? languageOf(message));
    throw error;
  }
}
