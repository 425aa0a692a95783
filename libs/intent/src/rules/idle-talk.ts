import type { Query } from '@fleetfind/contracts';
import type { Draft } from './assemble';
import { Refusal, type Cue } from './meaning';

/** Cues that ask for something by themselves, given an earlier search. */
const LEANING: Cue[] = ['more', 'every-host', 'any-time', 'count', 'refine'];
const ASKS_MEANING = /^\W*what(?:['’]?s| is| are| does| do)\b|是什么|是啥/i;

const ASKS_METHOD = /^\W*how (?:do|to|can)\b|怎么|如何|怎样/i;
const IS_ABOUT_COMMAND = /^\W*(?:(?:is|does) (?:grep|find)|(?:grep|find) (?:is|was))\b/i;

/** Refuses a sentence whose every word is understood, but which asks for no search. */
export function refuseIdleTalk(draft: Draft, base: Query | undefined, message: string): void {
  const { query, content, action, cues, nouns, openTimes } = draft;
  const fields = Object.keys({ ...query, ...content }).filter((field) => field !== 'hosts');
  const conditions = fields.length + openTimes.length;
  const hasCue = (...names: Cue[]): boolean => names.some((cue) => cues.has(cue));
  if (conditions === 0 && nouns.size === 0 && !hasCue('listing')) {
    if (!(query.hosts ?? action ?? hasCue(...LEANING))) throw new Refusal('incomplete', message);
    if (!base) throw new Refusal('no-previous', message);
  }
  if ((conditions === 0 && !base && ASKS_METHOD.test(message)) || IS_ABOUT_COMMAND.test(message))
    throw new Refusal('talk', message);
  // "What is a symlink?" and suid是什么 are questions for a model.
  const namesOnlyConcepts =
    !query.hosts && openTimes.length === 0 && fields.every((field) => /^(?:type|perm)$/.test(field));
  if (namesOnlyConcepts && !nouns.has('file') && !hasCue('refine') && ASKS_MEANING.test(message))
    throw new Refusal('talk', message);
  // "Never mind the logs" leaves something out of a search, and there is none.
  if (
    !base &&
    fields.join() === 'exclude' &&
    conditions === 1 &&
    nouns.size === 0 &&
    !hasCue('find', 'search', 'listing') &&
    !/files|文件/i.test(message)
  )
    throw new Refusal('no-previous', message);
  if (base || conditions !== 1 || !query.paths || nouns.size > 0) return;
  // "Search /etc for query": whatever is sought has been read as a word of no weight.
  const seeksNothing = hasCue('search') && /\bfor\s/i.test(message);
  // "The system is slow" and "/tmp is full" name a place, but ask for nothing in it.
  const isAboutSystem = !message.includes('/') && query.paths.join() === '/';
  const isRemark = (isAboutSystem || (hasCue('remark') && !hasCue('find'))) && !hasCue('listing', 'count', 'big');
  if (seeksNothing || isRemark) throw new Refusal('incomplete', message);
}
