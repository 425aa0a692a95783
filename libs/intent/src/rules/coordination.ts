import { Refusal, type Clause } from './meaning';

const isCondition = ({ fields, content, time, grant }: Clause): boolean => Boolean(fields ?? content ?? time ?? grant);

/**
 * Settles things to find that are named apart. With no condition between them they make one list, as in iso 啊 img 啊.
 * "Logs in /var/log and *.conf in /etc" gives each its own conditions, which takes two searches.
 */
export function coordinate(clauses: Clause[]): Clause[] {
  const joined: Clause[] = [];
  for (const clause of clauses) {
    const at = clause.name?.isBare ? joined.findLastIndex(({ name }) => name?.isBare) : -1;
    const earlier = joined[at];
    const between = joined.slice(at + 1);
    const hasAnd = between.some(({ cue }) => cue === 'and');
    if (earlier && hasAnd && between.some(isCondition)) throw new Refusal('conflict', clause.text);
    // Side by side, as in "gz logs" or "sql gz", one word narrows the other.
    const isApart = between.length > 0 && !between.some((each) => isCondition(each) || each.cue === 'only');
    const areEndings = earlier?.name?.part === 'suffix' && clause.name?.part === 'suffix';
    if (
      earlier?.name &&
      clause.name &&
      isApart &&
      (areEndings || hasAnd) &&
      !between.some(({ text }) => text === '的')
    ) {
      const part = earlier.name.part === clause.name.part ? earlier.name.part : 'whole';
      joined[at] = { ...earlier, name: { part, globs: [...earlier.name.globs, ...clause.name.globs], isBare: true } };
    } else joined.push(clause);
  }
  return joined;
}
