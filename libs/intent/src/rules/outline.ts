import type { Clause } from './meaning';
import { simplified } from './vocabulary/traditional';

/**
 * Small words such as "what", "should" and 把 set no condition, yet they can turn the same conditions into a question,
 * a statement or an order. An outline keeps those words and reduces every other clause to a letter:
 * `P` a path by itself, `L` a place to look in, `N` a name or sort of file, `M` permissions, `C` any other condition,
 * and `A` something to do with the hits.
 */
function letterOf({
  text,
  fields = {},
  name,
  noun,
  subject,
  grant,
  content,
  time,
  loose,
  action,
  cue,
}: Clause): string {
  if (fields.paths)
    return /^["'`“]?\/[^\s\p{Script=Han}]*(?:\s*(?:dir\w*|folder|目录|文件夹))?$/u.test(text) ? 'P' : 'L';
  if (fields.hosts ?? cue === 'every-host') return 'L';
  if (action ?? fields.sort ?? fields.hash ?? fields.totals ?? fields.follow ?? fields.exclude ?? cue === 'count')
    return 'A';
  if (grant ?? fields.perm) return 'M';
  if (content ?? time ?? loose ?? Object.keys(fields).length > 0) return 'C';
  if (name ?? noun ?? subject) return 'N';
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/^[\p{P}\s]+$/u, ',')
    .replace(/^what(?:['’]s|s)$/, 'what is');
}

export function outlineOf(clauses: Clause[]): string {
  return clauses
    .map((clause) => letterOf({ ...clause, text: simplified(clause.text) }))
    .join(' ')
    .replace(/ (?=\p{Script=Han})|(?<=\p{Script=Han}) /gu, '')
    .replace(/ ?(?:, ?)+/g, ',')
    .replace(/^,|,$/g, '');
}
