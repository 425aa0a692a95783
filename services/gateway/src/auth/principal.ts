import { filterHosts, isWithin, leavesOut, ROLES, type Grant, type Role, type Scope } from '@fleetfind/contracts';

/** Who is calling, and with what rights. Plain data: it is stored with each turn. */
export interface Principal extends Grant {
  name: string;
  /** Owns turns, conversations and saved searches. Never reused for another person of the same name. */
  userId: string;
  /** The token or session that was shown. */
  credentialId: string;
}

export function scopeOf({ role, paths }: Grant): Scope {
  return { contents: role !== 'viewer', paths };
}

export function grantOf({ role, hosts, paths }: Grant): Grant {
  return { role, ...(hosts && { hosts }), ...(paths && { paths }) };
}

export function hasRole(grant: Grant, least: Role): boolean {
  return ROLES.indexOf(grant.role) >= ROLES.indexOf(least);
}

export function isLimited({ hosts, paths }: Grant): boolean {
  return hosts !== undefined || paths !== undefined;
}

export function isFullAdmin(grant: Grant): boolean {
  return grant.role === 'admin' && !isLimited(grant);
}

/** Whether the caller may see what was stored for `startedBy`: the same user, with at least the same rights. */
export function covers(caller: Principal, startedBy: Principal): boolean {
  return caller.userId === startedBy.userId && includesRights(caller, startedBy);
}

/** Judged from the wording alone, as hosts and labels change; in doubt the answer is no. */
export function includesRights(outer: Grant, inner: Grant): boolean {
  return (
    hasRole(outer, inner.role) && includesHosts(outer.hosts, inner.hosts) && includesPaths(outer.paths, inner.paths)
  );
}

const isPlainName = (selector: string): boolean => !/[*?[!=,\s]/.test(selector);

function includesHosts(outer: string[] = [], inner: string[] = []): boolean {
  const wanted = outer.filter((selector) => !leavesOut(selector));
  const innerWanted = inner.filter((selector) => !leavesOut(selector));
  const excluded = outer.filter((selector) => leavesOut(selector) && !inner.includes(selector));
  const names = (selector: string, name: string): boolean =>
    isPlainName(name) && !selector.includes('=') && filterHosts([{ name, labels: {} }], [selector]).length > 0;
  if (!innerWanted.length) return !wanted.length && !excluded.length;
  return innerWanted.every(
    (selector) =>
      (!wanted.length || wanted.some((candidate) => candidate === selector || names(candidate, selector))) &&
      excluded.every((exclusion) => names(exclusion, selector)),
  );
}

function includesPaths(outer?: string[], inner?: string[]): boolean {
  if (!outer) return true;
  return inner?.every((path) => outer.some((parent) => isWithin(path, parent))) ?? false;
}
