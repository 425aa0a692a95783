import type { Action, Content, Query } from '@fleetfind/contracts';
import { isDeepStrictEqual } from 'node:util';
import { coordinate } from './coordination';
import { placeLoose, placeSecondName } from './loose-values';
import { Refusal, type Clause, type Cue, type Noun } from './meaning';
import { namesOf } from './name-globs';
import { permOf } from './permission-bits';

/** What a request says by itself, before any earlier search is taken into account. */
export interface Draft {
  query: Omit<Query, 'content'>;
  content: Partial<Content>;
  action?: Action;
  cues: Set<Cue>;
  nouns: Set<Noun>;
  subject?: string;
  /** Times that may be about files or about log lines. */
  openTimes: Clause[];
}

const LISTS = new Set(['hosts', 'paths', 'exclude']);

/** Adds fields, refusing a second value for one: a Query would keep only one of the two. */
export function merge(target: object, fields: object | undefined, text: string): void {
  const known = target as Record<string, unknown>;
  for (const [field, value] of Object.entries(fields ?? {})) {
    const earlier = known[field];
    if (value === undefined || isDeepStrictEqual(earlier, value)) continue;
    if (earlier === undefined) known[field] = structuredClone(value);
    else if (LISTS.has(field)) known[field] = [...new Set([earlier, value].flat())];
    else if (field === 'not') merge(earlier as object, value as object, text);
    else throw new Refusal('conflict', text);
  }
}

function typeOf(nouns: Set<Noun>, text: string): Query['type'] {
  const types = [...nouns].filter((noun) => noun !== 'file');
  if (types.length > 1) throw new Refusal('inexpressible', text);
  if (types[0] === 'directory' && nouns.has('file')) throw new Refusal('conflict', text);
  return types[0] === 'regular' ? 'file' : types[0];
}

const textOf = (clauses: Clause[]): string => clauses.map(({ text }) => text).join(' … ');

function placeGrants({ query, cues }: Draft, granting: Clause[]): void {
  if (cues.has('at-least') && query.perm) query.perm.match = 'all';
  if (granting.length === 0) return;
  const grants = granting.flatMap(({ grant }) => grant ?? []);
  const perm = permOf(grants, cues.has('exact') ? 'exact' : cues.has('at-least') ? 'all' : undefined);
  if (!perm) throw new Refusal('inexpressible', textOf(granting));
  // "Setgid files with mode 644" spells out one mode in two parts.
  const isSpecial = query.perm?.match === 'exact' && perm.match === 'all' && perm.mode.endsWith('000');
  // "Readable by its owner (600)" says one thing twice, and "no permissions for others" alone grants nothing.
  const addsNothing =
    (query.perm?.mode === perm.mode && perm.match !== 'any') || (perm.mode === '0000' && perm.match === 'all');
  if (isSpecial) query.perm = { mode: perm.mode.charAt(0) + query.perm?.mode.slice(1), match: 'exact' };
  else if (!addsNothing) merge(query, { perm }, textOf(granting));
  // A whole mode already says which bits are off.
  const off = Object.keys(query.not ?? {}).join() === 'perm' && query.not?.perm?.match === 'any' && query.not.perm.mode;
  if (off && query.perm?.match === 'exact' && (Number.parseInt(off, 8) & Number.parseInt(query.perm.mode, 8)) === 0)
    delete query.not;
}

export function assemble(parsed: Clause[]): Draft {
  const cues = new Set(parsed.flatMap(({ cue }) => cue ?? []));
  const clauses = coordinate(parsed.map((clause) => placeLoose(clause, parsed)).map(placeSecondName));
  const nouns = new Set(clauses.flatMap(({ noun }) => noun ?? []));
  // "Folders, the ones called x" are still folders.
  if (nouns.has('directory') && clauses.every(({ noun, text }) => noun !== 'file' || text === 'ones'))
    nouns.delete('file');
  const draft: Draft = { query: {}, content: {}, cues, nouns, openTimes: [] };
  const { query } = draft;
  for (const clause of clauses) {
    const { fields, content, time, action, subject, text } = clause;
    merge(query, fields, text);
    merge(draft.content, content, text);
    merge(draft, { subject }, text);
    if (action && draft.action && action.kind !== draft.action.kind) throw new Refusal('conflict', text);
    if (action) draft.action = action.kind === 'preview' ? { ...draft.action, ...action } : action;
    if (time?.of === 'changed') merge(query, { changedAfter: time.after }, text);
    else if (time?.of) merge(query, { modifiedAfter: time.after, modifiedBefore: time.before }, text);
    else if (time) draft.openTimes.push(clause);
  }

  const named = clauses.filter(({ name }) => name);
  const tests = named.flatMap(({ name }) => name ?? []);
  if (cues.has('logs') && !tests.some(({ part }) => part === 'kind')) tests.push({ part: 'kind', globs: ['*.log'] });
  merge(query, { names: namesOf(tests, textOf(named)) }, '');

  const typed = textOf(clauses.filter(({ noun }) => noun));
  if (!query.totals && !query.type) merge(query, { type: typeOf(nouns, typed) }, typed);

  placeGrants(
    draft,
    clauses.filter(({ grant }) => grant),
  );
  return draft;
}
