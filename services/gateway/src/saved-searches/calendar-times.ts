import type { KnownHost, Query } from '@fleetfind/contracts';
import { planByRules } from '@fleetfind/intent';

/** A query cannot say "today" or "last week": it holds the instants that they meant. These are the words behind them. */
export interface Words {
  message: string;
  timeZone: string;
}

function timesOf({ modifiedAfter, modifiedBefore, changedAfter, content }: Query): (string | undefined)[] {
  return [modifiedAfter, modifiedBefore, changedAfter, content?.since, content?.until];
}

function planned({ message, timeZone }: Words, hosts: readonly KnownHost[], now: number): Query | null {
  return planByRules(message, { now, timeZone, hosts }).query;
}

/** Whether the query holds an instant, and has just the times that the words give by themselves. */
export function hasTimesOf(query: Query, words: Words, hosts: readonly KnownHost[], now: number): boolean {
  const times = timesOf(query);
  const plan = times.some((time) => time?.includes(':')) && planned(words, hosts, now);
  return plan ? timesOf(plan).join() === times.join() : false;
}

/** The query with the times that its words mean at `now`. */
export function withTimesOf(query: Query, words: Words, hosts: readonly KnownHost[], now: number): Query {
  const [modifiedAfter, modifiedBefore, changedAfter, since, until] = timesOf(planned(words, hosts, now) ?? query);
  const content = query.content && { ...query.content, since, until };
  return { ...query, modifiedAfter, modifiedBefore, changedAfter, content };
}
