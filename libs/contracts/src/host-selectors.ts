import type { KnownHost } from './assistant';
import { FleetfindError } from './errors';

type HostTest = (host: KnownHost) => boolean;

/** `*`, `?` and `[0-9]`, matched without backtracking past the last star, so no pattern can run away. */
function compileGlob(glob: string): (text: string) => boolean {
  const lower = glob.toLowerCase();
  if (!/[*?[]/.test(lower)) return (text) => text.toLowerCase() === lower;
  const parts = lower.match(/\[[!^]?[^\]]+\]|[^]/gu) ?? [];
  return (text) => {
    const characters = Array.from(text.toLowerCase());
    let [part, at, star, resumeAt] = [0, 0, -1, 0];
    while (at < characters.length) {
      if (parts[part] === '*') [star, resumeAt] = [part++, at];
      else if (accepts(parts[part], characters[at] ?? '')) [part, at] = [part + 1, at + 1];
      else if (star < 0) return false;
      else [part, at] = [star + 1, ++resumeAt];
    }
    return parts.slice(part).every((rest) => rest === '*');
  };
}

function accepts(part: string | undefined, character: string): boolean {
  if (part === undefined || !part.endsWith(']') || part.length < 3) return part === '?' || part === character;
  const negated = /^\[[!^]./u.test(part.slice(0, -1));
  const ranges = [...part.slice(negated ? 2 : 1, -1).matchAll(/([^])(?:-([^]))?/gu)];
  return negated !== ranges.some(([, low = '', high = low]) => low <= character && character <= high);
}

function compileTerm(term: string): HostTest {
  if (term.startsWith('!')) {
    const test = compileTerm(term.slice(1));
    return (host) => !test(host);
  }
  const equals = term.indexOf('=');
  const matches = compileGlob(term.slice(equals + 1).trim());
  if (equals < 0) return (host) => matches(host.name);
  const key = term.slice(0, equals).trim();
  return ({ labels }) => Object.hasOwn(labels, key) && matches(labels[key] ?? '');
}

function compileSelector(selector: string): HostTest {
  const terms = termsOf(selector).map(compileTerm);
  return (host) => terms.every((term) => term(host));
}

const termsOf = (selector: string): string[] => selector.split(',').map((term) => term.trim());

/** Whether a selector only narrows what the others select, as `!web-07` or `!web-07,!web-08` does. */
export const leavesOut = (selector: string): boolean => termsOf(selector).every((term) => term.startsWith('!'));

/** The hosts that match any selector and no `!` selector. Absent selectors, or only `!` ones, start from all. */
export function filterHosts<Host extends KnownHost>(hosts: readonly Host[], selectors: readonly string[] = []): Host[] {
  const wanted = selectors.filter((selector) => !leavesOut(selector)).map(compileSelector);
  const required = selectors.filter(leavesOut).map(compileSelector);
  return hosts.filter(
    (host) => (!wanted.length || wanted.some((test) => test(host))) && required.every((test) => test(host)),
  );
}

/** As filterHosts, but a selector that matches nothing is an error: it is most likely a typo. */
export function selectHosts<Host extends KnownHost>(hosts: readonly Host[], selectors: readonly string[] = []): Host[] {
  if (!hosts.length) {
    throw new FleetfindError(
      400,
      'no-hosts',
      'There is no host that you may search. An admin can add one with a join token.',
    );
  }
  const named = selectors.flatMap((selector) => (leavesOut(selector) ? termsOf(selector) : selector));
  const unmatched = named.find(
    (selector) => !hosts.some(compileSelector(leavesOut(selector) ? selector.slice(1) : selector)),
  );
  const selected = unmatched === undefined ? filterHosts(hosts, selectors) : [];
  if (selected.length) return selected;
  const known =
    hosts
      .slice(0, 10)
      .map((host) => host.name)
      .join(', ') + (hosts.length > 10 ? ', …' : '');
  const cause = unmatched === undefined ? 'The selectors leave out every host.' : `No host matches "${unmatched}".`;
  const comma = unmatched?.includes(',') ? ' A comma means both; give each host a selector of its own.' : '';
  throw new FleetfindError(400, 'unknown-host', `${cause}${comma} Hosts: ${known}`);
}
