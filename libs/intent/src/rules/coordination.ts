import { Refusal, type Clause, type NameTest } from './meaning';

const isCondition = ({ fields, content, time, grant }: Clause): boolean => Boolean(fields ?? content ?? time ?? grant);
const isAnd = ({ cue }: Clause): boolean => cue === 'and';

/** 属主是 bob 的和大于 1G 的 are two sets of files, where 且 would have made one. */
function refuseTwoSets(clauses: Clause[]): void {
  for (const [at, { text }] of clauses.entries()) {
    if (!/^(?:和|跟|与|以及)$/.test(text) || !clauses[at - 1]?.text.endsWith('的')) continue;
    const next = clauses[at + 1];
    const isPlace = next?.fields?.hosts ?? next?.fields?.paths ?? next?.fields?.exclude;
    if (next && isCondition(next) && !isPlace) throw new Refusal('either', text);
  }
}

/** 不是…就是… denies nothing: it gives a choice. */
function refuseChoice(clauses: Clause[]): void {
  const first = clauses.findIndex(({ text }) => text.startsWith('不是'));
  if (first >= 0 && clauses.slice(first).some(({ text }) => text === '就是')) throw new Refusal('either', '不是…就是');
}

/** In "skip what is in /srv/old and *.bak", the last name may be sought or skipped. */
function refuseOpenExclusion(clauses: Clause[]): void {
  for (const [at, { name, text }] of clauses.entries()) {
    const [earlier, link] = [clauses[at - 2], clauses[at - 1]];
    if (name?.isBare && link && isAnd(link) && earlier?.fields?.exclude && /^(?:and|和|与|跟|以及)$/i.test(link.text))
      throw new Refusal('conflict', text);
  }
}

/** Whether two things to find, with these clauses between them, are alternatives. */
function areListed(one: NameTest, other: NameTest, between: Clause[]): boolean {
  // Side by side, as in "gz logs" or sql 的 gz, one word narrows the other.
  if (between.length === 0 || between.some(({ text }) => text === '的')) return false;
  if (between.some((clause) => isCondition(clause) || (clause.cue && clause.cue !== 'and'))) return false;
  return between.some(isAnd) || (one.part === 'suffix' && other.part === 'suffix');
}

/**
 * Settles things to find that are named apart. With no condition between them they make one list, as in iso 啊 img 啊.
 * "Logs in /var/log and *.conf in /etc" gives each its own conditions, which takes two searches.
 */
export function coordinate(clauses: Clause[]): Clause[] {
  refuseTwoSets(clauses);
  refuseChoice(clauses);
  refuseOpenExclusion(clauses);
  const joined: Clause[] = [];
  for (const clause of clauses) {
    const { name, text } = clause;
    const at = joined.findLastIndex((each) => each.name?.isBare);
    const [earlier, between] = [joined[at], joined.slice(at + 1)];
    if (!name?.isBare || !earlier?.name) joined.push(clause);
    else if (between.some(isAnd) && between.some(isCondition)) throw new Refusal('conflict', text);
    else if (areListed(earlier.name, name, between)) {
      const part = earlier.name.part === name.part ? name.part : 'whole';
      joined[at] = { ...earlier, name: { part, globs: [...earlier.name.globs, ...name.globs], isBare: true } };
    } else joined.push(clause);
  }
  return joined;
}
