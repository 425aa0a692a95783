import type { Perm } from '@fleetfind/contracts';
import type { Grant } from './meaning';

export const octal = (bits: number): string => bits.toString(8).padStart(4, '0');

/** One test for several grants, if one can hold them. Spelling out owner, group and others gives the whole mode. */
export function permOf(grants: Grant[], atLeast: boolean): Perm | undefined {
  const mode = octal(grants.reduce((bits, grant) => bits | grant.bits, 0));
  if (grants.some(({ any }) => any)) return grants.length === 1 ? { mode, match: 'any' } : undefined;
  const spelt = grants.filter(({ classes }) => classes > 0);
  const isWhole = spelt.length > 1 && spelt.reduce((bits, { classes }) => bits | classes, 0) === 0o777;
  return { mode, match: isWhole && !atLeast ? 'exact' : 'all' };
}
