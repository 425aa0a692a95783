import { isKnownEnding } from '../name-globs';
import type { Match } from '../production';

/** Endings that are as often the names of directories. */
const ALSO_FOLDER = /^(?:logs?|tmp|bin|doc|out|repo|img|db|bak|css|js)$/;

const isSortOfFile = (word: string): boolean => isKnownEnding(`*.${word.replace(/^\*?\./, '')}`) || word === 'logs';

/** Whether a list goes on past its "and" or "or", as "a and b, c" would: that comma begins another clause. */
export const runsOn = (m: Match): boolean => m.last('COMMA', 'AND', 'OR') === 'COMMA' && m.has('AND', 'OR');

/** Whether the last item of a seeming list is a clause of its own, as in "containing timeout, yaml only". */
export function endsInClause(m: Match, first: string): boolean {
  const [, last = '', noun] = /[,，]\s*([a-z\d]+)\s*(files|文件)?$/.exec(m.text) ?? [];
  if (last === 'root') return m.isFollowedBy('POSSESSIVE', 'OWNS', 'USER');
  if (!isSortOfFile(last) || isSortOfFile(first)) return false;
  return !ALSO_FOLDER.test(last) || noun !== undefined || m.isFollowedBy('FILE', 'ONLY');
}
