import type { Query } from '@fleetfind/contracts';
import { formatBytes } from './figures';
import { printable } from './printable';
import type { Voice } from './voice';

const LISTED = 4;

function attributesOf({ owner, group, perm }: NonNullable<Query['not']>, { words: { criteria } }: Voice): string[] {
  return [
    owner !== undefined && criteria.owner(printable(String(owner))),
    group !== undefined && criteria.group(printable(String(group))),
    perm && criteria.perm(perm.mode, perm.match ?? 'exact'),
  ].filter((criterion) => typeof criterion === 'string');
}

/** A query's conditions in words. */
export function describeCriteria(query: Query, voice: Voice): string {
  const { criteria } = voice.words;
  const { content } = query;
  const conditions = [
    criteria.subject(query.type ?? 'file'),
    query.names && criteria.names(voice.names(query.names, LISTED)),
    content && criteria.content(voice.quote(content.pattern), Boolean(content.regex), Boolean(content.absent)),
    content?.without && criteria.without(voice.quote(content.without)),
    content?.since && criteria.since(voice.time(content.since)),
    content?.until && criteria.until(voice.time(content.until)),
    query.caseSensitive && criteria.caseSensitive,
    query.modifiedAfter && criteria.modifiedAfter(voice.time(query.modifiedAfter)),
    query.modifiedBefore && criteria.modifiedBefore(voice.time(query.modifiedBefore)),
    query.changedAfter && criteria.changedAfter(voice.time(query.changedAfter)),
    query.minSize !== undefined && criteria.minSize(formatBytes(query.minSize)),
    query.maxSize !== undefined && criteria.maxSize(formatBytes(query.maxSize)),
    query.empty !== undefined && criteria.empty(query.empty),
    ...attributesOf(query, voice),
    ...attributesOf(query.not ?? {}, voice).map((criterion) => criteria.not(criterion)),
    query.paths && criteria.paths(voice.names(query.paths, LISTED)),
    query.maxDepth !== undefined && criteria.maxDepth(query.maxDepth),
    query.exclude && criteria.exclude(voice.names(query.exclude, LISTED)),
    query.hosts && criteria.hosts(voice.names(query.hosts, LISTED)),
  ].filter((condition) => typeof condition === 'string');
  return voice.words.list(conditions, 0);
}
