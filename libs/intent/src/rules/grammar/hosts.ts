import { groupSelectors, isKnownGroup } from '../host-selectors';
import type { Meaning } from '../meaning';
import { clause, scanned, term, type Match } from '../production';
import { JOIN } from './notation';

/** Not chmod's g=r. */
const LABEL = /^(?![ugoa]+=[rwxst]+(?:$|,))[a-z][\w./-]*=[\w.*-]+$/i;
/** What a host that the fleet does not know must look like: web-02, k8s-node-* or db-0[12]. */
const HOST_LIKE = /^[a-z][a-z\d-]*-(?:\d+[a-z]?|\d*[*?]|\d*\[[\d-]+\])$/i;
/** Enough after "on" or before 上: also web01, db*, an address or a full name. */
const MAY_BE_HOST =
  /^(?:[a-z][a-z\d]*(?:-[a-z\d*]+)+|[a-z][a-z\d-]*(?:\d[a-z]?|\*)(?:\.[a-z][\w-]*){0,4}|\d+(?:\.\d+){3})$/i;

const MAX_RUN = 200;

/** Labels with different keys all have to hold, as in "role=db env=prod"; anything else is a choice. */
function joined(selectors: string[], m: Match): string[] {
  const keys = new Set(selectors.map((selector) => (selector.includes('=') ? selector.split('=')[0] : '')));
  const narrows = keys.size === selectors.length && !m.has('OR') && !(keys.has('') && m.has('AND'));
  return narrows ? [selectors.join(',')] : selectors;
}

function named(m: Match): string[] {
  return m.all('value', 'forced').map(({ text }) => text);
}

/** web-01 to web-04, which must differ only in their numbers. */
function run([first = '', last = '']: string[]): string[] | undefined {
  const [, stem, from = ''] = /^(.*\D)(\d+)$/.exec(first) ?? [];
  const to = stem && last.startsWith(stem) ? last.slice(stem.length) : last;
  const length = Number(to) - Number(from) + 1;
  if (!stem || !(length > 1 && length <= MAX_RUN)) return undefined;
  return Array.from({ length }, (_, step) => stem + String(Number(from) + step).padStart(from.length, '0'));
}

/** A comma also parts clauses, so in "ibdata1, db-05 上" it joins no hosts. */
const areAlike = (words: string[], m: Match): boolean =>
  !m.has('COMMA') || new Set(words.map((word) => word.includes('-') || isKnownGroup(word, m.context.hosts))).size === 1;

const on = (hosts: string[]): Meaning => ({ fields: { hosts } });

export const HOSTS = [
  scanned('host', (atom, at, sentence) => {
    const text = atom.kind === 'quoted' ? atom.text : atom.whole?.text;
    if (!text || atom.kind === 'path') return undefined;
    const end = at + (atom.whole?.atoms ?? 1);
    const lower = text.toLowerCase();
    const known = sentence.context.hosts.find(
      ({ name }) => name.length === text.length && name.toLowerCase() === lower,
    );
    // A host may be called "backup" or "logs"; such a word is a host only after "on".
    if (known && sentence.classesAt(at).length === 0) return { value: known.name, end };
    const isHost = atom.kind === 'word' && atom.whole?.atoms === 1 && (LABEL.test(text) || HOST_LIKE.test(text));
    return isHost ? { value: text, end, cost: /\d$/.test(text) ? 0 : 0.5 } : undefined;
  }),
  term('hosts', `HOST? (WITH? TAG)? host (${JOIN}? host)* TAG? HOST*`, (m) => joined(m.all('host'), m)),
  term(
    'hosts',
    'host (TO | TILDE) (host | numeral !(BYTES | TIME_UNIT | SORT | PIECES | FILE) &(UPON | HOST | POSSESSIVE | path)) HOST*',
    (m) => run([...m.all('host'), ...m.all('numeral').map(String)]),
  ),
  term(
    'hosts',
    `!REMARK (value | forced) (${JOIN}? !REMARK value)* HOST`,
    (m) => {
      const words = named(m);
      const { hosts } = m.context;
      if (!words.every((word) => /^[a-z][\w*-]*$/i.test(word))) return undefined;
      if (!areAlike(words, m)) return undefined;
      if (m.has('forced') && !words.every((word) => isKnownGroup(word, hosts))) return undefined;
      const groups = words.map((word) => groupSelectors(word, hosts));
      if (m.has('COMMA', 'SLASH', 'AND', 'OR')) return groups.flat();
      if (words.length > 1 && !words.every((word) => isKnownGroup(word, hosts))) return undefined;
      return groups.reduce((left, right) => left.flatMap((one) => right.map((other) => `${one},${other}`)));
    },
    0.2,
  ),
  term('hosts', 'host (COMMA numeral)+ &(UPON | HOST | POSSESSIVE | path) HOST*', (m) =>
    m.all('numeral').reduce<string[] | undefined>(
      (hosts, number) => {
        const next = run([m.get('host'), String(number)])?.at(-1);
        return hosts && next ? [...hosts, next] : undefined;
      },
      [m.get('host')],
    ),
  ),
  term('hosts', 'BY? value AT_START HOST | HOST NAME? STARTS value', (m) => [`${m.get('value').text}*`], -0.5),
  term('hosts', 'ENVIRONMENT HOST?', (m) => {
    const word = m
      .words('ENVIRONMENT')
      .flatMap((names) => names.split(' '))
      .find((name) => isKnownGroup(name, m.context.hosts));
    return word ? groupSelectors(word, m.context.hosts) : undefined;
  }),

  clause('ENVIRONMENT &host', {}),
  clause(
    'host EXCEPT hosts',
    (m) =>
      m.get('hosts').join().includes('=')
        ? undefined
        : on([m.get('host'), ...m.get('hosts').map((host) => `!${host}`)]),
    -0.5,
  ),
  clause(`BETWEEN hosts RANGE_END?`, (m) => on(m.get('hosts'))),
  clause('ON? EVERY? hosts (UPON | INSIDE)? | ON hosts POSSESSIVE', (m) => on(m.get('hosts'))),
  clause(`(ON HOST? | HOST) (value | forced) (${JOIN} value)* UPON? | (value | forced) (${JOIN} value)* UPON`, (m) => {
    const { hosts } = m.context;
    const isMarked = m.has('UPON', 'HOST') || /^on\b/i.test(m.text);
    const words = named(m);
    if (!isMarked || !areAlike(words, m) || !words.every((word) => MAY_BE_HOST.test(word) || isKnownGroup(word, hosts)))
      return undefined;
    return on(words.flatMap((word) => (isKnownGroup(word, hosts) ? groupSelectors(word, hosts) : word)));
  }),
  clause(
    `&START value (${JOIN} value)* POSSESSIVE? &(COLON | ARROW | path)`,
    (m) => {
      const words = named(m);
      // Without a number, a hyphenated word before a path may be a verb, as in "re-sync /srv".
      const isShaped = (word: string): boolean => /[\d*]/.test(word) || !m.isFollowedBy('path') || m.has('POSSESSIVE');
      const isPlaced = words.every((word) => MAY_BE_HOST.test(word) && !word.includes('.') && isShaped(word));
      return isPlaced ? on(words) : undefined;
    },
    0.9,
  ),
  clause(
    '(EXCEPT | NOT | EVERY HOST? BUT) ON? hosts UPON? BESIDES? (COMMA? OTHERS HOST UPON?)? | hosts UPON? LEFT_OUT',
    (m) => {
      const selectors = m.get('hosts');
      const isSimple = selectors.every((selector) => !selector.includes(','));
      return isSimple ? on(selectors.map((selector) => `!${selector}`)) : { fault: 'inexpressible' };
    },
    0.4,
  ),
  clause('(ON | BETWEEN)? (EVERY HOST | FLEET HOST?) (UPON | INSIDE | RANGE_END)?', { cue: 'every-host' }),
  clause('(ON | BETWEEN) HOST | HOST (UPON | RANGE_END)', {}, 1.2),
];
