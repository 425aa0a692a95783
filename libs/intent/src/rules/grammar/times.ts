import { periodOfHours, periodOfText, periodOfUnit, periodOfYear, spanBetween } from '../calendar';
import type { Meaning, Span } from '../meaning';
import { clause, scanned, term, type Match } from '../production';
import { ageMs } from '@fleetfind/contracts';
import { ALL_BUT, RANGE } from './notation';

function ageOf(amount: number, unit: string): string | undefined {
  const length = Math.round(amount * Number.parseInt(unit) * 1e6) / 1e6;
  if (length <= 0 || length >= 1e6) return undefined;
  if (Number.isInteger(length) || !unit.endsWith('h')) return `${length}${unit.at(-1)}`;
  return `${Math.round(length * 60)}m`;
}

function ageRange(ages: (string | undefined)[]): Span | undefined {
  const [before, after] = ages.toSorted((left = '', right = '') => (ageMs(left) ?? 0) - (ageMs(right) ?? 0));
  return before && after ? { after, before } : undefined;
}

const agesBetween = (m: Match): Span | undefined =>
  ageRange(m.all('number').map((amount) => ageOf(amount, m.word('TIME_UNIT'))));

/** "Not changed in 3 days" and "not changed for over 3 days" say the same. */
function unchanged({ after, before }: Span, m: Match): Meaning {
  const endsInPast = after && before && (ageMs(before) !== undefined || Date.parse(before) < m.context.now);
  if (endsInPast) return { fault: 'inexpressible' };
  if (!after && m.has('NOT') && /before|older|earlier|ago/i.test(m.text))
    return { time: { after: before, of: 'modified' } };
  return { time: { before: after ?? before, of: 'modified' } };
}

const CHANGED = 'LAST? (MODIFIED | CREATED) ((OR | SLASH | AND) (MODIFIED | CREATED))? TIME?';

export const TIMES = [
  term(
    'age',
    'APPROX? number DASH? TIME_UNIT STRETCH?',
    (m) =>
      // 30M is a size, and 3月 and 2026年 are dates.
      /\d\s*M$|[\d一-九十]\s*月$|\d{4}\s*年$/.test(m.text) && !/[个半]/.test(m.text)
        ? undefined
        : ageOf(m.get('number'), m.word('TIME_UNIT')),
    0.1,
  ),

  term('age', 'numeral TIME_UNIT !GLUE numeral TIME_UNIT', (m) => {
    const [long = 0, short = 0] = m
      .all('numeral')
      .map((amount, index) => ageMs(ageOf(amount, m.words('TIME_UNIT')[index] ?? '') ?? '') ?? 0);
    const isRest = short > 0 && short < (ageMs(m.word('TIME_UNIT')) ?? 0) && !/[月年]|\d\s*M$/.test(m.text);
    return isRest ? ageOf((long + short) / 60_000, '1m') : undefined;
  }),
  term('age', 'number TIME_UNIT AND? HALF !TIME_UNIT', (m) => ageOf(m.get('number') + 0.5, m.word('TIME_UNIT'))),
  term('age', 'number TIME_UNIT OPEN number TIME_UNIT CLOSE', (m) => {
    const [age, again] = m.all('number').map((amount, index) => ageOf(amount, m.words('TIME_UNIT')[index] ?? ''));
    return age && again && ageMs(age) === ageMs(again) ? age : undefined;
  }),

  scanned('date', ({ text }) =>
    /^\d{4}[-/.]\d\d?[-/.]\d\d?(?:T[\d:.]+(?:Z|[+-][\d:]+)?)?$/.test(text) ? { value: text } : undefined,
  ),
  scanned('clock', ({ text }) => (/^\d\d?:\d\d(?::\d\d)?(?:[ap]m)?$/i.test(text) ? { value: text } : undefined)),
  term('date', 'DAY | RECENT? WEEKDAY | WHICH_WEEK? WEEK (numeral | SUNDAY)', (m) => m.text),
  term('date', 'MONTH (numeral ORDINAL?)? (COMMA? numeral)? | numeral ORDINAL? MONTH (COMMA? numeral)?', (m) => m.text),
  term('date', '(numeral YEAR_MARK)? numeral MONTH_MARK (numeral DAY_MARK)?', (m) => m.text),
  term('clock', 'numeral MERIDIEM | CLOCK | DAYTIME? numeral HOUR_MARK (HALF | numeral MINUTE_MARK?)?', (m) => m.text),
  term('period', 'date (IN? DAYTIME? clock MERIDIEM?)? | DAYTIME? clock MERIDIEM? (ON? date)?', (m) =>
    periodOfText(m.text, m.context),
  ),
  term('period', 'PERIOD', (m) => periodOfUnit(m.word('PERIOD'), m.context)),
  scanned('period', ({ text }, at, sentence) => {
    // A number is a year only beside a word of time.
    const isMarked = sentence.isAt(at + 1, 'YEAR_MARK');
    const isLed =
      sentence.isAt(at - 1, 'BEFORE', 'SINCE') ||
      sentence.isAt(at - 2, 'OLDER', 'NEWER') ||
      (sentence.isAt(at - 1, 'WITHIN') && sentence.isAt(at - 2, 'MODIFIED', 'CREATED'));
    const end = at + (isMarked ? 2 : 1);
    if (!/^20\d\d$/.test(text) || !(isMarked || isLed) || sentence.isAt(end, 'numeral', 'BYTES', 'TIME_UNIT'))
      return undefined;
    return { value: periodOfYear(Number(text), sentence.context), end };
  }),
  term('period', 'HOURS', (m) => periodOfHours(m.word('HOURS'), m.context)),

  term(
    'span',
    '(WITHIN | ON)? period (OR_LESS | INSIDE)?',
    (m) => {
      const { start, end, isInstant } = m.get('period');
      if (isInstant || /^since/i.test(m.text)) return undefined;
      return { after: start, before: Date.parse(end) > m.context.now ? undefined : end };
    },
    0.1,
  ),
  term('span', '(SINCE | NEWER) period LATER? | period LATER', (m) => {
    const { start, end } = m.get('period');
    return { after: /^(?:after|later|晚于)|后$/i.test(m.text) ? end : start };
  }),
  term('span', '(BEFORE | OLDER) period EARLIER? | period EARLIER', (m) => {
    const { start, end } = m.get('period');
    return { before: /^(?:until|till|up to|截)|为止$/i.test(m.text) ? end : start };
  }),
  term('span', `(date COMMA?)? BETWEEN? period ${RANGE} period (RANGE_END | ON? date)?`, (m) =>
    spanBetween(m.all('period'), m.all('date')[0], m.context),
  ),
  term(
    'span',
    'EXACTLY? BELOW? (WITHIN | SINCE)? BELOW? RECENT age (OR_LESS | INSIDE)? | (WITHIN | BELOW | NEWER | NOT (ABOVE | OLDER)) age (AGO | OLD | OR_LESS)? | age (OLD | AGO)? OR_LESS AGO? | SINCE age AGO',
    (m) => (/^(?:over|for|from) (?!the|last|past)|^在.*前$/i.test(m.text) ? undefined : { after: m.get('age') }),
  ),
  term('span', 'WITHIN? RECENT TIME_UNIT', (m) =>
    /^last (?:week|month|year)$|^[这前]|^since last/i.test(m.text)
      ? undefined
      : { after: ageOf(1, m.word('TIME_UNIT')) },
  ),
  term('span', 'WITHIN? RECENT TIME_UNIT AND HALF', (m) => ({ after: ageOf(1.5, m.word('TIME_UNIT')) })),
  term('span', 'NOT BELOW number (BUT | AND) NOT ABOVE number TIME_UNIT (AGO | OLD)?', agesBetween),
  term('span', 'REACHING age OLD', (m) => ({ before: m.get('age') })),
  term('span', 'age OLDER &(END | STOP | COMMA | IN)', (m) => ({ before: m.get('age') })),
  term('span', 'WITHIN TIME_UNIT', (m) =>
    /^within the/i.test(m.text) ? { after: ageOf(1, m.word('TIME_UNIT')) } : undefined,
  ),
  term(
    'span',
    '(IN | FOR)? (ABOVE | OLDER | BEFORE) age (AGO | OLD | OR_MORE)? | (IN | FOR)? age (AGO | OLD)? (OR_MORE | PLUS) (AGO | OLD)? | WITHIN? age AND_SOME? EARLIER | age AND_SOME',
    (m) => ({ before: m.get('age') }),
    0.05,
  ),
  term('span', '(ABOVE | OLDER) number (BUT | AND) (BELOW | NEWER) number TIME_UNIT (AGO | OLD)?', agesBetween),
  term('span', 'number OR_LESS TIME_UNIT (AGO | OLD)? | BETWEEN? age AGO TO NOW', (m) => ({
    after: m.has('age') ? m.get('age') : ageOf(m.get('number'), m.word('TIME_UNIT')),
  })),
  term('span', 'TIME_UNIT DASH? OLD OR_MORE', (m) => ({ before: ageOf(1, m.word('TIME_UNIT')) })),
  term('span', 'number (PLUS | OR_MORE | AND_SOME) TIME_UNIT (AGO | OLD)?', (m) => ({
    before: ageOf(m.get('number'), m.word('TIME_UNIT')),
  })),
  term('span', `(WITHIN? RECENT | BETWEEN)? age AGO? ${RANGE} !HALF age (AGO | OLD)? (RANGE_END | OR_LESS)?`, (m) =>
    // "The last 2 weeks and 3 days" is a sum.
    m.has('RECENT') && m.has('AND') ? undefined : ageRange(m.all('age')),
  ),
  term(
    'span',
    `(WITHIN? RECENT | BETWEEN)? number ${RANGE} !HALF number TIME_UNIT (AGO | OLD)? (RANGE_END | OR_LESS)?`,
    agesBetween,
  ),

  clause(`${CHANGED} span | span WITH? ${CHANGED}`, (m) => ({ time: { ...m.get('span'), of: 'modified' } })),
  clause('CHANGE_VERB span', (m) => ({ time: { ...m.get('span'), of: 'modified' } })),
  clause('AGED span', (m) => ({ time: { ...m.get('span'), of: 'modified' } })),
  clause('AGED &(span NOT)', {}),
  clause(
    'span',
    (m) =>
      // A video may be longer than ten minutes, too.
      /^longer/i.test(m.text) && !/ago$/i.test(m.text)
        ? undefined
        : { time: { ...m.get('span'), of: /old|newer|younger|fresher/i.test(m.text) ? 'modified' : undefined } },
    1.1,
  ),
  clause(`(NOT ${CHANGED} | UNMODIFIED | NOT) span | span NOT ${CHANGED}`, (m) => unchanged(m.get('span'), m)),
  // The place may come between the verb and its time.
  clause(`NOT ${CHANGED} IN paths span`, (m) => ({
    ...unchanged(m.get('span'), m),
    fields: { paths: m.get('paths') },
  })),
  clause(`${ALL_BUT} (${CHANGED})? span`, (m) => {
    const { after, before } = m.get('span');
    return after ? unchanged({ after, before }, m) : { time: { after: before, of: 'modified' } };
  }),
  clause(`(NOT ${CHANGED} | UNMODIFIED) (FOR | IN)? age | age NOT ${CHANGED}`, (m) =>
    unchanged({ after: m.get('age') }, m),
  ),
  clause(
    `(FILE? STATUS MODIFIED? | MODIFIED STATUS ) TIME? span | span STATUS MODIFIED | span MODIFIED STATUS`,
    (m) => {
      const { after, before } = m.get('span');
      return before ? { fault: 'inexpressible' } : { time: { after, of: 'changed' } };
    },
  ),
  // "3 days ago" may mean that day, since then or before then.
  clause('EXACTLY? age (AGO | OLD)?', { fault: 'vague' }, 4),
  // These need a time elsewhere in the request.
  clause('MODIFIED', { cue: 'modified' }, 1.5),
  clause('CREATED', { cue: 'modified' }, 3),
  clause('VAGUE', { cue: 'modified' }, 3),
];
