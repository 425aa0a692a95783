import type { Query } from '@fleetfind/contracts';
import { Refusal } from '../meaning';
import { isFileName } from '../name-globs';
import { optionsOf, wholeNumber } from './options';

const OPTIONS = 'ignore-case:i basename:b limit:l= n:n= existing:e null:0 quiet:q';

/** locate tests whole paths, so without -b only a pattern that is plainly about a file's name has a Query. */
function globOf(pattern: string, isBaseName: boolean): string {
  const isGlob = /[*?[\\]/.test(pattern);
  if (isBaseName) return isGlob ? pattern.replace(/^\\/, '') : `*${pattern}*`;
  if (/^\*\/?[^*?[\\/]+$/.test(pattern)) return pattern.replace('*/', '');
  if (!isGlob && isFileName(pattern)) return `*${pattern}*`;
  throw new Refusal('locate', pattern);
}

export function planLocate(args: string[]): Query {
  const options = optionsOf(args, OPTIONS);
  if (options.operands.length === 0) throw new Refusal('incomplete', 'locate');
  const [limit] = [...options.values('limit'), ...options.values('n')];
  return {
    names: options.operands.map((pattern) => globOf(pattern, options.has('basename'))),
    type: 'any',
    caseSensitive: !options.has('ignore-case'),
    limit: limit ? wholeNumber(limit) : undefined,
  };
}
