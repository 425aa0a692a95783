import type { Atom } from '../atoms';
import type { Reading } from '../pattern';
import { CHINESE } from './chinese';
import { ENGLISH } from './english';
import { ENGLISH_WORDING } from './english-wording';
import { FILE_KINDS } from './file-kinds';
import { MARKS } from './marks';
import { Speller } from './spelling';
import { simplified } from './traditional';
import type { WordList } from './word-list';

interface Node {
  senses: { symbol: string; value: string }[];
  next: Map<string, Node>;
}

const TYPO_COST = 0.6;
const QUOTED_COST = 0.3;
/** Classes that keep their sense in quotes, as in `js` files or the "write" bit. */
const QUOTABLE = new Set(['EXTENSION', 'RIGHT', 'SPECIAL', 'OTHERS', 'ERRORS', 'DOT', 'PARTY', 'LS_COMMAND']);
const NEVER_BORROWED = new Set(['CONTAIN', 'TEXT', 'SYSTEM', 'RESULTS', 'MATCH', 'PATTERN']);
const BORROWED =
  /^(?:find|[ez]?grep|rg|search|locate|scan|check|list|ls|show|ok|pls|thx|only|rm|mv|cp|chmod|chown|kill|inode|atime|path|acl|xattr|selinux)$/i;

const root: Node = { senses: [], next: new Map() };
const words = new Set<string>();

function learn(list: WordList): void {
  for (const [key, phrases] of Object.entries(list)) {
    const [symbol = key, value] = key.split(/:(.*)/);
    for (const phrase of typeof phrases === 'string' ? phrases.trim().split(/,\s+/) : phrases) {
      let node = root;
      for (const word of phrase.toLowerCase().match(/\p{Script=Han}|[^\s\p{Script=Han}]+/gu) ?? []) {
        const next = node.next.get(word) ?? { senses: [], next: new Map() };
        node.next.set(word, next);
        node = next;
        words.add(word);
      }
      node.senses.push({ symbol, value: value ?? phrase });
    }
  }
}

// One vocabulary serves both languages, as people mix them within a sentence.
learn(ENGLISH);
const conditions = [...words];
learn(ENGLISH_WORDING);
const speller = new Speller(conditions, words);
for (const list of [MARKS, CHINESE, FILE_KINDS]) learn(list);

const keyOf = (text: string): string => simplified(text).toLowerCase().replace('’', "'");

export function isWord(text: string): boolean {
  return words.has(keyOf(text)) || speller.corrected(keyOf(text)) !== undefined;
}

/** Whether this is the 没 of 有没有 or the 不 of 是不是, which ask rather than deny. */
function splitsQuestion(atoms: readonly Atom[], at: number): boolean {
  return (
    /^[没沒不]$/.test(atoms[at]?.text ?? '') &&
    /^[有是能]$/.test(atoms[at - 1]?.text ?? '') &&
    atoms[at + 1]?.text === atoms[at - 1]?.text
  );
}

/** A lone English word in a Chinese sentence, as in 搜 location, is data rather than wording. */
function isAmidChinese(atoms: readonly Atom[], at: number): boolean {
  const [before, atom, after] = [atoms[at - 1], atoms[at], atoms[at + 1]];
  return before?.kind === 'han' && atom?.kind === 'word' && after?.kind !== 'word' && !BORROWED.test(atom.text);
}

/** So is the first word of a name such as My Report.doc. */
function beginsTitle(atoms: readonly Atom[], at: number): boolean {
  return /^(?:named|called)$/.test(atoms[at - 1]?.text ?? '') && /^[A-Z][a-z]+$/.test(atoms[at]?.text ?? '');
}

/** The vocabulary's words and phrases that start at a position, by class, shortest first. */
export function wordsAt(atoms: readonly Atom[], start: number): Map<string, Reading[]> {
  const found = new Map<string, Reading[]>();
  // Nor is the 有 of 所有 a verb.
  if (splitsQuestion(atoms, start) || (atoms[start - 1]?.text === '所' && atoms[start]?.text === '有')) return found;
  let node: Node | undefined = root;
  let cost = 0;
  const isData = isAmidChinese(atoms, start) || beginsTitle(atoms, start);
  for (let at = start, atom = atoms[at]; atom && node; atom = atoms[++at]) {
    const quoted = atom.kind === 'quoted';
    if (quoted && at > start) break;
    // A hyphen inside a phrase counts as a space, as in sub-directories.
    if (atom.text === '-' && at > start && !atom.whole) continue;
    const key = keyOf(atom.text);
    const repaired = atom.kind === 'word' && !words.has(key) ? speller.corrected(key) : undefined;
    cost += repaired ? TYPO_COST : quoted ? QUOTED_COST : 0;
    for (const word of (repaired ?? key).split(' ')) node = node?.next.get(word);
    for (const { symbol, value } of node?.senses ?? []) {
      if (
        (quoted && !QUOTABLE.has(symbol)) ||
        (at === start && isData && (repaired || symbol in ENGLISH_WORDING || NEVER_BORROWED.has(symbol)))
      )
        continue;
      found.set(symbol, [...(found.get(symbol) ?? []), { symbol, end: at + 1, cost, value }]);
    }
    if (quoted) break;
  }
  return found;
}
