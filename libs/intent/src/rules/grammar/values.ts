import type { Atom } from '../atoms';
import type { Value, ValueList } from '../meaning';
import { scanned, term, type Match, type Sentence } from '../production';

/** Classes whose words are as likely to be data as grammar. */
const OPEN = new Set(
  `EXTENSION FILENAME PROGRAM KIND SUCH_FILES LOGS LOG_NAME TOPIC ERRORS ROOT FORMAT TIMEOUT SITUATION MONTH TOP_DIR AND_SO_ON REMARK ASIDE ORDER ENVIRONMENT`.split(
    ' ',
  ),
);
/** Classes whose words are never data unless quoted. */
const CLOSED = new Set(
  'GLUE IN ON AND OR NOT WITH FOR TO BY LIKE EXCEPT STARTS ENDS CONTAIN MATCH REGEX BEYOND SPACES'.split(' '),
);
/** Classes at which unquoted Chinese text ends. */
const AFTER_CHINESE = ['END', 'POSSESSIVE', 'COMMA', 'STOP', 'AT_START', 'AT_END', 'TEXT', 'OR', 'LEFT_OUT'];
const MAX_PHRASE = 12;

const looksLikeData = (text: string): boolean => /[^a-z'’-]/.test(text.slice(1)) || /^[^a-z]/i.test(text);

/** The classes of the words that cover exactly this atom's run. */
function classesOf(atom: Atom, at: number, sentence: Sentence): string[] {
  const end = at + (atom.whole?.atoms ?? 1);
  return sentence.classesAt(at).filter((name) => sentence.readings(name, at).some((word) => word.end === end));
}

function isOpen(atom: Atom, at: number, sentence: Sentence): boolean {
  return classesOf(atom, at, sentence).every((name) => OPEN.has(name));
}

/** A plain word just before quoted text says what that text is. */
const isLabel = (at: number, { atoms }: Sentence): boolean => atoms[at + 1]?.kind === 'quoted';

function whole(atom: Atom, at: number, cost = 0): { value: Value; end: number; cost: number } | undefined {
  if (!atom.whole || atom.kind === 'mark') return undefined;
  const { text, atoms } = atom.whole;
  return {
    value: { text, quoted: false },
    end: at + atoms,
    cost: cost + (atoms > 1 || atom.kind === 'number' ? 1.5 : 0),
  };
}

/** Unquoted words up to the first that has a use of its own, as in "containing listen 443". */
function latinPhrase(start: number, sentence: Sentence): number {
  let end = start;
  for (let atom = sentence.atoms[end]; atom && end < start + 5; atom = sentence.atoms[end]) {
    const isPlain = atom.kind === 'word' || atom.kind === 'number';
    const isFree = sentence.classesAt(end).every((name) => /^(?:TOPIC|ERRORS|LOG_NAME|TIMEOUT)$/.test(name));
    const isAmount = sentence.readings('size', end).length + sentence.readings('age', end).length > 0;
    if (!isPlain || !atom.whole || isAmount || (end > start && /\*|^\./.test(atom.text))) break;
    if (end > start ? !isFree || sentence.readings('host', end).length > 0 : !isOpen(atom, end, sentence)) break;
    end += atom.whole.atoms;
  }
  return end > start + 1 ? end : start;
}

/** Unquoted Chinese text, which may run into a Latin ending as in 月报.xlsx. */
function chinesePhrase(start: number, sentence: Sentence): number {
  const { atoms } = sentence;
  const isGrammar = (at: number): boolean =>
    sentence.classesAt(at).some((name) => {
      const isLong = sentence.readings(name, at).some((word) => word.end > at + 1);
      return at === start
        ? CLOSED.has(name) || (isLong && !OPEN.has(name))
        : isLong && /^(?:FILE|DIR|ABOVE|BELOW|RECENT|AND|INSIDE|GLUE|CONTAIN|MODIFIED|NAME|SORT|BEYOND)$/.test(name);
    });
  const endsWord = (name: string): boolean => sentence.readings(name, start - 1).some((word) => word.end === start + 1);
  if (sentence.classesAt(start - 1).some(endsWord)) return start;
  let end = start;
  while (atoms[end]?.kind === 'han' && end < start + MAX_PHRASE) {
    if (end > start && sentence.classesAt(end).some((name) => AFTER_CHINESE.includes(name))) return end;
    if (isGrammar(end)) return start;
    end++;
    if (atoms[end]?.start !== atoms[end - 1]?.end) return end;
  }
  const next = atoms[end];
  return next?.kind === 'han' ? start : end + (next?.kind === 'word' ? (next.whole?.atoms ?? 0) : 0);
}

/** A comma also parts clauses, so it joins only values of one sort. */
function listOf(m: Match): ValueList | undefined {
  const items = m.all('value', 'forced', 'phrase');
  const sorts = new Set(items.map(({ text, quoted }) => (quoted ? 'quoted' : /^[*.]/.test(text))));
  return sorts.size > 1 && !m.has('AND', 'OR') ? undefined : { items, both: m.has('AND') };
}

const OTHER_ITEMS = '((COMMA | COMMA? (OR | AND)) !(path | host | size | age | mode) value)*';

export const VALUES = [
  scanned('literal', (atom, at, sentence) => {
    if (atom.kind === 'quoted') return atom.text ? { value: { text: atom.text, quoted: true } } : undefined;
    const isData = atom.kind === 'word' && looksLikeData(atom.whole?.text ?? 'a') && atom.whole?.atoms === 1;
    return isData && isOpen(atom, at, sentence) ? whole(atom, at) : undefined;
  }),
  term('value', 'literal', (m) => m.get('literal')),
  scanned('value', (atom, at, sentence) => {
    const isFree = atom.kind !== 'path' && !isLabel(at, sentence) && isOpen(atom, at, sentence);
    return isFree ? whole(atom, at, sentence.classesAt(at).length > 0 ? 0.4 : 0.2) : undefined;
  }),
  scanned('forced', (atom, at, sentence) =>
    isLabel(at, sentence) || classesOf(atom, at, sentence).some((name) => CLOSED.has(name))
      ? undefined
      : whole(atom, at, /^[a-z]/.test(atom.text) ? 3 : 2),
  ),
  scanned('phrase', (atom, at, sentence) => {
    const end = atom.kind === 'han' ? chinesePhrase(at, sentence) : latinPhrase(at, sentence);
    const cost = atom.kind === 'han' ? 1 + end - at : 1;
    return end > at ? { value: { text: sentence.text(at, end), quoted: false }, end, cost } : undefined;
  }),
  term('phrase', 'MESSAGE', (m) => ({ text: m.text, quoted: false })),
  term('values', `value ${OTHER_ITEMS}`, listOf),
  term('texts', `(value | phrase) (OR phrase)* ${OTHER_ITEMS}`, listOf),
];
