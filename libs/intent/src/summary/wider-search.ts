import { ageMs, DAY_MS, type Query } from '@fleetfind/contracts';
import { printable } from './printable';
import type { Voice } from './voice';

const WIDER_DAYS = [1, 7, 30, 365];

function widerAge({ modifiedAfter, modifiedBefore }: Query, { words }: Voice): string | undefined {
  const age = modifiedAfter && !modifiedBefore ? ageMs(modifiedAfter) : undefined;
  const days = WIDER_DAYS.find((wider) => age !== undefined && wider * DAY_MS > age);
  return days ? words.widenAge(words.age(days, 'd')) : undefined;
}

/** The one change most likely to turn no hits into some, trying the smallest changes first. */
export function suggestWiderSearch(query: Query, voice: Voice): string | undefined {
  const { widenings } = voice.words;
  const { content, names } = query;
  const wholeName = names?.find((name) => !/[*?[]/.test(name));
  if (query.caseSensitive) return widenings.case;
  if (content?.since ?? content?.until) return widenings['log-time'];
  if (query.modifiedAfter ?? query.modifiedBefore ?? query.changedAfter)
    return widerAge(query, voice) ?? widenings.time;
  if ((query.minSize ?? query.maxSize ?? query.empty) !== undefined) return widenings.size;
  if ((query.owner ?? query.group ?? query.perm ?? query.not) !== undefined) return widenings.attributes;
  if (query.maxDepth) return widenings.depth;
  if (wholeName) return voice.words.widenName(`*${printable(wholeName)}*`);
  if (query.exclude) return widenings.exclude;
  if (content && names) return widenings.names;
  if (query.paths) return widenings.paths;
  if (query.hosts) return widenings.hosts;
  return (content ?? names) ? widenings.shorter : undefined;
}
