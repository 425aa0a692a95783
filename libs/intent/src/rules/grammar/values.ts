import type { Atom } from '../atoms';
import type { Value, ValueList } from '../meaning';
import { scanned, term, type Match, type Sentence } from '../production';
import { endsInClause, runsOn } from './commas';
import { CLOSED, OPEN } from './word-classes';

/** Classes whose words may go on a run of unquoted Latin text. */
const IN_PHRASE = new Set(
  'TOPIC ERRORS LOG_NAME TIMEOUT HUNCH MISHAP PLAN ACCOUNT_NAME REMARK ASIDE PROGRAM SETTING LAYOUT ROOT'.split(' '),
);
const AFTER_SETTING = ['END', 'COMMA', 'STOP', 'IN', 'ON', 'POSSESSIVE'];
const MAX_WORDS = 6;

const looksLikeData = (text: string): boolean => /[^a-z'’-]/.test(text.slice(1)) || /^[^a-z]/i.test(text);

/** The classes of the words and phrases that begin with this atom's whole run. */
function classesOf(atom: Atom, at: number, sentence: Sentence): string[] {
  const end = at + (atom.whole?.atoms ?? 1);
  return sentence.classesAt(at).filter((name) => sentence.readings(name, at).some((word) => word.end >= end));
}

function isOpen(atom: Atom, at: number, sentence: Sentence): boolean {
  return classesOf(atom, at, sentence).every((name) => OPEN.has(name));
}

/** A plain word just before quoted text says what that text is. */
const isLabel = (at: number, { atoms }: Sentence): boolean => atoms[at + 1]?.kind === 'quoted';

/** An unquoted word of letters only, which may as well be one that the vocabulary lacks. */
export const isPlainWord = ({ text, quoted }: Value): boolean => !quoted && /^[A-Za-z][a-z]*$/.test(text);

export const isBareChinese = ({ text, quoted }: Value): boolean => !quoted && /^\p{Script=Han}+$/u.test(text);

/** An unquoted word that describes things, and so is unlikely to name one. */
export const isDescriptive = ({ text, quoted }: Value): boolean =>
  !quoted &&
  /^[a-z]{2,}(?:ed|ing|al|ous|ble|est|ic|ive|ful|less|ent|ant|y)$|^(?:bad|good|right|wrong|main|parent|own|other)$/.test(
    text,
  );

function whole(atom: Atom, at: number, cost = 0): { value: Value; end: number; cost: number } | undefined {
  if (!atom.whole || atom.kind === 'mark') return undefined;
  const { text, atoms } = atom.whole;
  if (atoms > 1 && text.includes('/')) return undefined;
  return {
    value: { text, quoted: false },
    end: at + atoms,
    cost: cost + (atoms > 1 || atom.kind === 'number' ? 1.5 : 0),
  };
}

/** Unquoted words up to the first that has a use of its own, as in "containing listen 443". */
function latinPhrase(start: number, sentence: Sentence): number {
  let end = start;
  for (let at = start, atom = sentence.atoms[at]; atom && at < start + MAX_WORDS; atom = sentence.atoms[at]) {
    if (at > start && /^[:=]$/.test(atom.text)) {
      at++;
      continue;
    }
    const isPlain = (atom.kind === 'word' || atom.kind === 'number') && !sentence.isAt(at, 'size', 'age');
    // The "no" of "PermitRootLogin no" ends the text.
    const isSetting = sentence.isAt(at, 'SETTING') && sentence.isAt(at + 1, ...AFTER_SETTING);
    const goesOn =
      isSetting ||
      (sentence.classesAt(at).every((name) => IN_PHRASE.has(name)) &&
        !sentence.isAt(at, 'host') &&
        !/\*|^\./.test(atom.text));
    if (!isPlain || !whole(atom, at) || !atom.whole || !(at === start ? isOpen(atom, at, sentence) : goesOn)) break;
    at += atom.whole.atoms;
    end = at;
  }
  return end > start + 1 ? end : start;
}

/** Amid Chinese, a run of English that opens with a capital is quoted from somewhere, whatever its words. */
function quotationAmidChinese(start: number, sentence: Sentence): number {
  const { atoms } = sentence;
  const first = atoms[start];
  if (
    atoms[start - 1]?.kind !== 'han' ||
    !first ||
    !/^[A-Z][a-z]+$/.test(first.text) ||
    !isOpen(first, start, sentence)
  )
    return start;
  let end = start + 1;
  while (
    /^[a-z]+$/.test(atoms[end]?.text ?? '') &&
    !sentence.isAt(end, 'FILE', 'DIR', 'DIRS', 'LOGS', 'KIND', 'EXTENSION', 'OR')
  )
    end++;
  return end > start + 1 && sentence.isAt(end, 'POSSESSIVE', 'TEXT', 'COMMA', 'END') ? end : start;
}

/** A comma also parts clauses, so it joins only values of one sort. */
function listOf(m: Match): ValueList | undefined {
  const items = m.all('value', 'forced', 'phrase');
  if (runsOn(m) || endsInClause(m, items[0]?.text ?? '')) return undefined;
  // In `starting with "a" and lying around`, the last word begins another clause.
  const [first, last] = [items[0], items.at(-1)];
  const hasVerb = /\band (?:ha[sv]e?|that|which|whose|are|is|were|was|do|does)\b/.test(m.text);
  if (last && last !== first && isPlainWord(last) && m.has('AND') && (first?.quoted || hasVerb)) return undefined;
  const sorts = new Set(items.map(({ text, quoted }) => (quoted ? 'quoted' : /^[*.]/.test(text))));
  return sorts.size > 1 && !m.has('AND', 'OR') ? undefined : { items, both: m.has('AND') };
}

const OTHER_ITEMS = '((COMMA | COMMA? (OR | AND)) !(path | host | size | age | mode PERM) value)*';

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
  term('value', '!BEYOND COMMON_NAME', (m) => ({ text: m.text, quoted: false }), 1.5),
  scanned('value', (atom, at, sentence) => {
    // "A" is a letter only where no noun can follow.
    const isLast = sentence.isAt(at + 1, 'END', 'IN', 'OR', 'STOP', 'COMMA', 'AT_START', 'AT_END');
    return /^[a-z]$/i.test(atom.whole?.text ?? '') && (isLast || !/a/i.test(atom.text))
      ? whole(atom, at, 1.5)
      : undefined;
  }),
  scanned('forced', (atom, at, sentence) =>
    isLabel(at, sentence) ||
    /^(?:an?|any)$/.test(sentence.atoms[at - 1]?.text ?? '') ||
    classesOf(atom, at, sentence).some((name) => CLOSED.has(name))
      ? undefined
      : whole(atom, at, /^[a-z]/.test(atom.text) ? 3 : 2),
  ),
  scanned('phrase', (_, at, sentence) => {
    const end = Math.max(latinPhrase(at, sentence), quotationAmidChinese(at, sentence));
    return end > at ? { value: { text: sentence.text(at, end), quoted: false }, end, cost: 0.25 } : undefined;
  }),
  term('phrase', 'MESSAGE', (m) => ({ text: m.text, quoted: false })),
  // A stock message may be part of a longer one, as in "Read timed out".
  term(
    'phrase',
    '(value | forced) !GLUE MESSAGE | MESSAGE !(GLUE | host | fileName | KIND | LOGS | TOPIC) value',
    (m) => (/^[A-Z][\w :.-]*$/.test(m.text) ? { text: m.text, quoted: false } : undefined),
  ),
  term('values', `value ${OTHER_ITEMS}`, listOf),
  term('texts', `(value | phrase) (OR phrase)* ${OTHER_ITEMS}`, listOf),
];
