import type { Meaning } from '../meaning';
import { clause, term, type Match } from '../production';

const bytes = (amount: number, power: string): number => Math.round(amount * 1024 ** Number(power));

function bound(m: Match, isLower: boolean): Meaning {
  return { fields: isLower === m.has('NOT') ? { maxSize: m.get('size') } : { minSize: m.get('size') } };
}

export const SIZES = [
  term('size', 'number DASH? BYTES', (m) => bytes(m.get('number'), m.word('BYTES'))),
  term('size', 'number BYTES HALF', (m) => bytes(m.get('number') + 0.5, m.word('BYTES'))),

  clause('(BIG FILE?)? SIZE? NOT? OR_EQUAL? (ABOVE | BIGGER | PLUS) OR_EQUAL? size (SIZE | BIG | OR_MORE)?', (m) =>
    bound(m, true),
  ),
  clause('SIZE? NOT? OR_EQUAL? (BELOW | SMALLER) OR_EQUAL? size (SIZE | OR_LESS)?', (m) => bound(m, false)),
  clause('SIZE? size SIZE? (OR_MORE | PLUS) (SIZE | BIG)? | THAN size BIG', (m) => bound(m, true)),
  clause('SIZE? size SIZE? OR_LESS SIZE? | THAN size SMALL', (m) => bound(m, false)),
  clause('SIZE? IN? BETWEEN? (size | number) (AND | TO | DASH) size RANGE_END? SIZE?', (m) => {
    const sizes = m.all('size');
    const [high = 0] = sizes.slice(-1);
    // In "10-20 MB" the first number borrows the unit of the second.
    const power = 'bkmgt'.indexOf(
      /([kmgt兆])[a-z]*(?: bytes)?\P{N}*$/iu
        .exec(m.text.split(/\d/).at(-1) ?? '')?.[1]
        ?.toLowerCase()
        .replace('兆', 'm') ?? 'b',
    );
    const low = m.has('number') ? bytes(m.get('number'), String(power)) : m.get('size');
    return { fields: { minSize: Math.min(low, high), maxSize: Math.max(low, high) } };
  }),
  clause(
    'SIZE? EXACTLY? size SIZE?',
    (m) => {
      const size = m.get('size');
      if (size === 0) return { fields: { empty: true } };
      return m.has('SIZE', 'EXACTLY') ? { fields: { minSize: size, maxSize: size } } : { fault: 'vague' };
    },
    1.5,
  ),
  clause('SIZE EXACTLY? numeral | numeral DASH? SIZE', (m) =>
    m.get('numeral') === 0 ? { fields: { empty: true } } : undefined,
  ),
  clause('(NOT DASH?)? (CONTENT | SIZE)? EMPTY', (m) => ({ fields: { empty: !m.has('NOT') } })),
];
