import type { Meaning } from '../meaning';
import { clause, scanned, term, type Match } from '../production';
import { ALL_BUT, RANGE } from './notation';

const bytes = (amount: number, power: string): number => Math.round(amount * 1024 ** Number(power));

function bound(m: Match, isLower: boolean): Meaning {
  return { fields: isLower === m.has('NOT', 'EXCEPT') ? { maxSize: m.get('size') } : { minSize: m.get('size') } };
}

const between = (sizes: number[]): Meaning => ({
  fields: { minSize: Math.min(...sizes), maxSize: Math.max(...sizes) },
});

export const SIZES = [
  term('size', 'APPROX? number DASH? BYTES', (m) => bytes(m.get('number'), m.word('BYTES'))),
  scanned('size', ({ kind, text }) => {
    const [, amount, unit = ''] = (kind === 'quoted' && /^([\d.]+) ?([kmgt]?)i?b?$/i.exec(text)) || [];
    return amount && /[a-z]/i.test(text)
      ? { value: bytes(Number(amount), String(' kmgt'.indexOf(unit.toLowerCase() || ' '))) }
      : undefined;
  }),
  term('size', 'number BYTES OPEN number BYTES CLOSE', (m) => {
    const [size, again] = m.all('number').map((amount, index) => bytes(amount, m.words('BYTES')[index] ?? ''));
    return size === again ? size : undefined;
  }),
  term('size', 'number BYTES AND? HALF !(TIME_UNIT | BYTES)', (m) => bytes(m.get('number') + 0.5, m.word('BYTES'))),

  clause(
    `(${ALL_BUT} SIZE? | APPROX? SIZE? NOT?) OR_EQUAL? (ABOVE | BIGGER | PLUS) OR_EQUAL? size (SIZE | BIG | OR_MORE | OR_EQUAL | DISK)?`,
    (m) => bound(m, true),
  ),
  clause(
    `(${ALL_BUT} SIZE? | SIZE? NOT?) OR_EQUAL? (BELOW DASH? | SMALLER) OR_EQUAL? size (SIZE | OR_LESS | OR_EQUAL)?`,
    (m) => bound(m, false),
  ),
  clause('(SIZE IN?)? size SIZE? DASH? (OR_MORE | PLUS) (SIZE | BIG)? | THAN size BIG', (m) => bound(m, true)),
  clause('SIZE? NOT? REACHING size', (m) => bound(m, true), 1.2),
  // 上G is a gigabyte or more.
  clause('UPON BYTES', (m) => ({ fields: { minSize: bytes(1, m.word('BYTES')) } })),
  clause('SIZE? number (PLUS | OR_MORE | AND_SOME) BYTES', (m) => ({
    fields: { minSize: bytes(m.get('number'), m.word('BYTES')) },
  })),
  clause('(SIZE IN?)? size SIZE? OR_LESS SIZE? | THAN size SMALL', (m) => bound(m, false)),
  clause(`SIZE? FILLER? IN? BETWEEN? size ${RANGE} size RANGE_END? SIZE?`, (m) => between(m.all('size'))),
  clause(
    `SIZE? (IN? BETWEEN? number ${RANGE} !HALF | (ABOVE | BIGGER) number (BUT | AND) (BELOW | SMALLER)) number BYTES RANGE_END? SIZE?`,
    (m) => between(m.all('number').map((amount) => bytes(amount, m.word('BYTES')))),
  ),
  clause(
    'SIZE? EXACTLY? size SIZE?',
    (m) => {
      const size = m.get('size');
      if (size === 0) return { fields: { empty: true } };
      return m.has('SIZE', 'EXACTLY') ? { fields: { minSize: size, maxSize: size } } : { fault: 'vague' };
    },
    1.5,
  ),
  clause('SIZE (NOT | ABOVE | BIGGER)? EXACTLY? numeral | (NOT DASH?)? numeral DASH? SIZE', (m) =>
    m.get('numeral') === 0 ? { fields: { empty: !m.has('NOT', 'ABOVE', 'BIGGER') } } : undefined,
  ),
  clause(`(NOT DASH? | ${ALL_BUT})? (CONTENT | SIZE)? EMPTY`, (m) =>
    m.text.includes('没有的') ? undefined : { fields: { empty: !m.has('NOT', 'EXCEPT') } },
  ),
  clause('EMPTY FILE? LEFT_OUT | NOT_EMPTY', { fields: { empty: false } }),
];
