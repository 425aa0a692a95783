import type { Perm } from '@fleetfind/contracts';
import type { Grant } from './meaning';

export const octal = (bits: number): string => bits.toString(8).padStart(4, '0');

/** One test for several grants, if one can hold them. Spelling out owner, group and others gives the whole mode. */
export function permOf(grants: Grant[], stated: Perm['match']): Perm | undefined {
  const mode = octal(grants.reduce((bits, grant) => bits | grant.bits, 0));
  if (grants.some(({ any }) => any)) return grants.length === 1 ? { mode, match: 'any' } : undefined;
  const spelt = grants.filter(({ classes }) => classes > 0);
  const isWhole =
    (spelt.length > 1 || spelt[0]?.only) && spelt.reduce((bits, { classes }) => bits | classes, 0) === 0o777;
  return { mode, match: stated ?? (isWhole ? 'exact' : 'all') };
}

const CLASSES: Record<string, number> = { u: 0o4700, g: 0o2070, o: 0o1007, a: 0o7777 };
const RIGHTS: Record<string, number> = { r: 0o444, w: 0o222, x: 0o111, s: 0o6000, t: 0o1000 };

/** Reads one clause of chmod's notation, such as `go+w`. */
export function symbolicGrant(text: string): Grant | undefined {
  const [, who, rights] = /^([ugoa]*)[+=]([rwxst]+)$/.exec(text) ?? [];
  if (!rights) return undefined;
  const union = (letters: string, bits: Record<string, number>): number =>
    letters.split('').reduce((all, letter) => all | (bits[letter] ?? 0), 0);
  const classes = union(who || 'a', CLASSES);
  return { bits: union(rights, RIGHTS) & classes, classes: classes & 0o777, any: false, only: text.includes('=') };
}
