import { groupSelectors, isKnownGroup } from '../host-selectors';
import type { Meaning } from '../meaning';
import { clause, scanned, term, type Match } from '../production';

const LABEL = /^[a-z][\w./-]*=[\w.*-]+$/i;
/** What a host that the fleet does not know must look like: web-02, k8s-node-* or db-0[12]. */
const HOST_LIKE = /^[a-z][a-z\d-]*-(?:\d+[a-z]?|\d*[*?]|\d*\[[\d-]+\])$/i;
/** Enough after "on" or before 上: also web01, db*, an address or a full name. */
const MAY_BE_HOST =
  /^(?:[a-z][a-z\d]*(?:-[a-z\d*]+)+|[a-z][a-z\d-]*(?:\d[a-z]?|\*)(?:\.[a-z][\w-]*){0,4}|\d+(?:\.\d+){3})$/i;
const JOIN = '(COMMA | SLASH | COMMA? (AND | OR))';

/** Labels with different keys all have to hold, as in "role=db env=prod"; anything else is a choice. */
function joined(selectors: string[], m: Match): string[] {
  const keys = new Set(selectors.map((selector) => (selector.includes('=') ? selector.split('=')[0] : '')));
  const narrows = keys.size === selectors.length && !m.has('OR') && !(keys.has('') && m.has('AND'));
  return narrows ? [selectors.join(',')] : selectors;
}

function named(m: Match): string[] {
  return m.all('value', 'forced').map(({ text }) => text);
}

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
    `(value | forced) (${JOIN}? value)* HOST`,
    (m) => {
      const words = named(m);
      const { hosts } = m.context;
      if (!words.every((word) => /^[a-z][\w*-]*$/i.test(word))) return undefined;
      if (m.has('forced') && !words.every((word) => isKnownGroup(word, hosts))) return undefined;
      const groups = words.map((word) => groupSelectors(word, hosts));
      if (m.has('COMMA', 'SLASH', 'AND', 'OR')) return groups.flat();
      if (words.length > 1 && !words.every((word) => isKnownGroup(word, hosts))) return undefined;
      return groups.reduce((left, right) => left.flatMap((one) => right.map((other) => `${one},${other}`)));
    },
    0.2,
  ),
  term('hosts', 'ENVIRONMENT HOST?', (m) => {
    const word = m
      .words('ENVIRONMENT')
      .flatMap((names) => names.split(' '))
      .find((name) => isKnownGroup(name, m.context.hosts));
    return word ? groupSelectors(word, m.context.hosts) : undefined;
  }),

  clause('ENVIRONMENT &host', {}),
  clause(`BETWEEN hosts RANGE_END?`, (m) => on(m.get('hosts'))),
  clause('ON? EVERY? hosts (UPON | INSIDE)? | ON hosts POSSESSIVE', (m) => on(m.get('hosts'))),
  clause(`(ON HOST? | HOST) (value | forced) (${JOIN} value)* UPON? | (value | forced) (${JOIN} value)* UPON`, (m) => {
    const { hosts } = m.context;
    const isMarked = m.has('UPON', 'HOST') || /^on\b/i.test(m.text);
    const words = named(m);
    if (!isMarked || !words.every((word) => MAY_BE_HOST.test(word) || isKnownGroup(word, hosts))) return undefined;
    return on(words.flatMap((word) => (isKnownGroup(word, hosts) ? groupSelectors(word, hosts) : word)));
  }),
  clause(
    `&START value (${JOIN} value)* POSSESSIVE? &(COLON | path)`,
    (m) => {
      const words = named(m);
      const isPlaced = words.every((word) => MAY_BE_HOST.test(word) && !word.includes('.'));
      return isPlaced ? on(words) : undefined;
    },
    0.9,
  ),
  clause(
    '(EXCEPT | NOT | EVERY HOST? BUT) ON? hosts UPON? BESIDES? | hosts UPON? LEFT_OUT',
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
