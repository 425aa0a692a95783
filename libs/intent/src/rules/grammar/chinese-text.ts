import { scanned, type Production, type Sentence } from '../production';
import { CLOSED, OPEN } from './word-classes';

/** Classes at which unquoted Chinese text ends. */
const AFTER_CHINESE = ['END', 'POSSESSIVE', 'COMMA', 'STOP', 'AT_START', 'AT_END', 'TEXT', 'OR', 'LEFT_OUT'];
/** Classes whose words of two characters or more show that a stretch of Chinese is not all data. */
const NOT_IN_CHINESE = new Set('FILE DIR RECENT AND INSIDE GLUE CONTAIN MODIFIED NAME SORT BEYOND'.split(' '));
/** Classes whose words say what sort of text, as in 名字带日期, rather than give it. */
const DESCRIBING = new Set([
  ...CLOSED,
  ...'FILE DIR NAME TEXT CONTENT TIME EXT PATTERN DAY DOT_WORD CONTAIN_ALSO'.split(' '),
]);
const MAX_PHRASE = 12;

/** Whether a word of the grammar begins at `at`, within text that began at `start`. */
function isGrammar(at: number, start: number, sentence: Sentence, isDictated: boolean): boolean {
  return sentence.classesAt(at).some((name) => {
    const end = sentence.readings(name, at).at(-1)?.end ?? at;
    const isLong = end > at + 1;
    if (name === 'INSIDE' && sentence.atoms[at - 1]?.kind === 'path') return true;
    if (at === start && isDictated) return isLong ? DESCRIBING.has(name) : CLOSED.has(name) && name !== 'IN';
    if (at === start) return CLOSED.has(name) || (isLong && !OPEN.has(name));
    if (name === 'ABOVE' || name === 'BELOW') return sentence.isAt(end, 'number');
    return isLong && NOT_IN_CHINESE.has(name) && !(isDictated && name === 'SORT');
  });
}

function isInsideWord(start: number, sentence: Sentence): boolean {
  return [start - 1, start - 2].some((at) =>
    sentence.classesAt(at).some((name) => sentence.readings(name, at).some(({ end }) => end === start + 1)),
  );
}

/** Where unquoted Chinese text ends, which may be after a Latin ending as in 月报.xlsx; `start` if there is none. */
function endOfText(start: number, sentence: Sentence, isDictated: boolean): number {
  const { atoms } = sentence;
  if (!isDictated && isInsideWord(start, sentence)) return start;
  let end = start;
  while (atoms[end]?.kind === 'han' && end < start + MAX_PHRASE) {
    if (end > start && sentence.isAt(end, ...AFTER_CHINESE)) return end;
    if (isGrammar(end, start, sentence, isDictated)) return start;
    end++;
    if (atoms[end]?.start !== atoms[end - 1]?.end) return end;
  }
  const next = atoms[end];
  return next?.kind === 'han' ? start : end + (next?.kind === 'word' ? (next.whole?.atoms ?? 0) : 0);
}

/** 包含订单删除的 gives text, but 包含订单删掉 an order. */
function hidesOrder(start: number, end: number, sentence: Sentence): boolean {
  if (sentence.isAt(end, 'POSSESSIVE', 'AT_START', 'AT_END', 'TEXT')) return false;
  const hasChange = sentence.atoms.slice(start, end).some((_, offset) => sentence.isAt(start + offset, 'CHANGE'));
  return hasChange || sentence.text(start, end).endsWith('掉');
}

function text(symbol: 'phrase' | 'dictated', shortest: number, cost: number): Production {
  return scanned(symbol, ({ kind }, at, sentence) => {
    const end = kind === 'han' ? endOfText(at, sentence, symbol === 'dictated') : at;
    if (end < at + shortest || hidesOrder(at, end, sentence)) return undefined;
    return { value: { text: sentence.text(at, end), quoted: false }, end, cost: cost + end - at };
  });
}

export const CHINESE_TEXT = [text('phrase', 1, 1), text('dictated', 2, 3)];
