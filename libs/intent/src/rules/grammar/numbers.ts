import type { Atom } from '../atoms';
import { scanned, term } from '../production';

const ENGLISH = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/);
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const DIGITS = '零一二三四五六七八九';
const POWERS: Record<string, number> = { 十: 10, 百: 100, 千: 1_000, 万: 10_000 };

function englishNumber(text: string): number | undefined {
  const [first = '', second] = text.toLowerCase().split('-');
  if (second === undefined && ENGLISH.includes(first)) return ENGLISH.indexOf(first);
  const units = second === undefined ? 0 : ENGLISH.indexOf(second);
  return TENS.includes(first) && units >= 0 ? (TENS.indexOf(first) + 2) * 10 + units : undefined;
}

function chineseNumber(atoms: readonly Atom[], start: number): { value: number; end: number } | undefined {
  let total = 0;
  let digit: number | undefined;
  // A last digit takes the next place down: 一百五 is 150, but 一百零五 is 105.
  let place = 1;
  let end = start;
  for (; atoms[end]?.kind === 'han' && end < start + 12; end++) {
    const character = (atoms[end]?.text ?? '').replace(/[两俩]/, '二').replace('〇', '零');
    const power = POWERS[character];
    if (power) {
      total = power === 10_000 ? (total + (digit ?? 0)) * power : total + (digit ?? 1) * power;
      [digit, place] = [undefined, power / 10];
    } else if (!DIGITS.includes(character) || digit) break;
    else {
      digit = DIGITS.indexOf(character);
      if (digit === 0) place = 1;
    }
  }
  return end > start ? { value: total + (digit ?? 0) * place, end } : undefined;
}

export const NUMBERS = [
  scanned('numeral', ({ kind, text }, at, { atoms }) => {
    if (kind === 'han') return chineseNumber(atoms, at);
    if (kind === 'number' || (kind === 'quoted' && /^\d{1,12}$/.test(text))) {
      const power = POWERS[atoms[at + 1]?.text ?? ''];
      return { value: Number(text.replaceAll(',', '')) * (power ?? 1), end: at + (power ? 2 : 1) };
    }
    const value = kind === 'word' ? englishNumber(text) : undefined;
    if (value === undefined) return undefined;
    const power = { hundred: 100, thousand: 1_000 }[atoms[at + 1]?.text ?? ''];
    return { value: value * (power ?? 1), end: at + (power ? 2 : 1) };
  }),
  term('number', 'numeral (PIECES | PIECES? AND? HALF)?', (m) => m.get('numeral') + (m.has('HALF') ? 0.5 : 0)),
  term('number', 'numeral TIMES numeral', (m) => m.all('numeral').reduce((left, right) => left * right)),
  term('number', 'HALF PIECES?', () => 0.5),
  term('count', 'FEW', (m) => (Number(m.word('FEW')) >= 1 ? Number(m.word('FEW')) : undefined)),
  term('number', 'FEW', (m) => Number(m.word('FEW'))),
  term('number', 'ONE', () => 1, 0.1),
  term('count', 'numeral PIECES?', (m) => {
    const count = m.get('numeral');
    return Number.isInteger(count) && count > 0 ? count : undefined;
  }),
];
