import type { KnownHost } from '@fleetfind/contracts';

function selectorsFor(word: string, hosts: readonly KnownHost[]): string[] {
  const lower = word.toLowerCase();
  const exact = hosts.find(({ name }) => name.toLowerCase() === lower);
  const selectors = new Set<string>(exact ? [exact.name] : []);
  for (const { name, labels } of hosts) {
    const label = Object.keys(labels).find((key) => labels[key]?.toLowerCase() === lower);
    if (label) selectors.add(`${label}=${labels[label]}`);
    else if (name.toLowerCase().startsWith(lower)) {
      const [prefix, next] = [name.slice(0, word.length), name.charAt(word.length)];
      if (/[-_.]/.test(next)) selectors.add(`${prefix}${next}*`);
      else if (/\d/.test(next) && !/\d$/.test(word)) selectors.add(`${prefix}[0-9]*`);
    } else if (name.toLowerCase().includes(`-${lower}-`)) selectors.add(`*-${lower}-*`);
  }
  return [...selectors];
}

/** The grammar asks about one word many times, and a fleet may have thousands of hosts. */
const answers = new WeakMap<readonly KnownHost[], Map<string, string[]>>();

function knownSelectors(word: string, hosts: readonly KnownHost[]): string[] {
  const known = answers.get(hosts) ?? new Map<string, string[]>();
  const selectors = known.get(word) ?? selectorsFor(word, hosts);
  answers.set(hosts, known.set(word, selectors));
  return selectors;
}

/** Whether a word is a host's name, a part of one such as "web" in web-01, or the value of a label. */
export function isKnownGroup(word: string, hosts: readonly KnownHost[]): boolean {
  return knownSelectors(word, hosts).length > 0;
}

/** The selectors for "the web hosts". For a word that the fleet does not know, the search will say that none matches. */
export function groupSelectors(word: string, hosts: readonly KnownHost[]): string[] {
  const known = knownSelectors(word, hosts);
  if (known.length > 0) return known;
  return [/[*\d]$/.test(word) ? word : `${word}-*`];
}
