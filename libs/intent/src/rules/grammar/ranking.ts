import { ageMs, type Sort } from '@fleetfind/contracts';
import type { Meaning } from '../meaning';
import { clause, type Match } from '../production';

const limited = (m: Match): Meaning => ({ fields: { limit: m.get('count') } });
const ABOUT = '(DASH? (MODIFIED | CREATED | SIZE))? TIME?';

function ranked(m: Match): Meaning | undefined {
  const sort = m.word('SORT') as Sort;
  const [limit] = m.all('count');
  // 最近 and 刚 rank only with a count or a verb: alone they begin a span of time, or are vague.
  if (/^(?:最近|刚|最后)$/.test(m.text)) return undefined;
  return { fields: { sort, limit } };
}

function ordered(m: Match): Meaning {
  if (m.has('SIZE')) return { fields: { sort: m.has('ASCENDING') ? 'smallest' : 'largest' } };
  return { fields: { sort: m.has('ASCENDING') ? 'oldest' : 'newest' } };
}

export const RANKING = [
  clause(`(TOP DASH? | FIRST)? count? SORT ${ABOUT} | SORT ${ABOUT} TOP? count`, ranked),
  // "The largest file" is one file.
  clause(
    `SORT ${ABOUT} &((REGULAR | SLASH | name | LOGS | NOT | DASH | EMPTY)* SINGLE !FILE | fileName (IN | ON | END)) | SORT ${ABOUT} THAT_ONE | WHICH_ONE FILE? SORT`,
    (m) => ({
      fields: {
        sort: m.word('SORT') as Sort,
        limit: /\p{Script=Han}/u.test(m.text) && !m.has('THAT_ONE') && /最近|刚|到/.test(m.text) ? undefined : 1,
      },
    }),
    0.9,
  ),
  clause(
    `WITH SORT (MODIFIED TIME? | SIZE | TIME) | (SINGLE (WITH | RELATIVE) | WHICH_WAS MODIFIED?) SORT ${ABOUT}`,
    (m) => ({ fields: { sort: m.word('SORT') as Sort }, cue: 'one' }),
    0.9,
  ),
  clause(
    '(SORTED FILLER? BY? (SIZE | MODIFIED TIME? | TIME)? (COMMA | OPEN | WITH)?)? SORT DASH? FIRST | SORTED (BY | IN)? SORT | (BY (SIZE | MODIFIED TIME? | TIME))? SORT SORTED | BY (SIZE | MODIFIED TIME? | TIME) SORT',
    (m) => ({ fields: { sort: m.word('SORT') as Sort } }),
    0.8,
  ),
  clause('(TOP | FIRST)? count (BIG | SMALL) | BIG FILE? TOP count', (m) => ({
    fields: { sort: m.has('BIG') ? 'largest' : 'smallest', limit: m.get('count') },
  })),
  clause('(SORTED FILLER?)? IN? (ASCENDING | DESCENDING) BY? FILE? (SIZE | MODIFIED TIME? | TIME)', ordered),
  clause('TOP count REGULAR? FILE? (BY | IN) (SIZE | MODIFIED TIME? | TIME)', (m) => ({
    fields: { ...ordered(m).fields, limit: m.get('count') },
  })),
  clause('RECENT count (MODIFIED | CREATED | FILE MODIFIED) | &LAST RECENT count &FILES', (m) => ({
    fields: { sort: 'newest', limit: m.get('count') },
  })),
  clause('&START SORTED &(FILE | names)', { cue: 'modified' }),
  clause('BY (SIZE | MODIFIED TIME? | TIME) COMMA? WITH? SORT FIRST', (m) => ({
    fields: { sort: m.word('SORT') as Sort },
  })),
  clause('EXTREME (THOSE | FILE)? FIRST', (m) => ({ fields: { sort: m.word('EXTREME') as Sort } })),
  clause('SIZE TOP count', (m) => ({ fields: { sort: 'largest', limit: m.get('count') } })),
  clause('&TOP_RANKED TOP count', (m) => ({ ...limited(m), cue: 'top' }), 1.05),
  clause('WHICH_ONE OF', { cue: 'one' }, 0.2),
  clause('BIG', { cue: 'big' }, 2),
  clause('SMALL', { cue: 'small' }, 2),
  clause(
    '(SORTED FILLER? FILE? (IN? (ASCENDING | DESCENDING) SORTED?)? BY? | BY) (SIZE | MODIFIED TIME? | TIME) (IN? (ASCENDING | DESCENDING))? SORTED?',
    ordered,
    1.1,
  ),

  clause(
    '(TOP | FIRST | LIMIT | BELOW | ONLY) (SHOW | FIND | FILLER)* count (RESULTS | OR_LESS)? | count RESULTS OR_LESS? | count OR_LESS',
    (m) => (m.has('BELOW', 'OR_LESS') && /^(?:less|under|below|小于|低于|<)/i.test(m.text) ? undefined : limited(m)),
    1.1,
  ),
  clause(
    'count ENOUGH | STOP_AT_FIRST count RESULTS? | GIVE_ME count &(END | STOP | COMMA) | ANY_WILL_DO (FIND | SHOW | FILLER)* count',
    limited,
  ),
  clause('NOT ABOVE (count (RESULTS | FILE | &names) | &(numeral PIECES (END | STOP | COMMA)) count)', limited),
  clause('count &(FILE | DIRS | LOGS | name)', limited, 2.5),
  clause(
    'numeral PIECES',
    (m) => (m.get('numeral') > 1 || /条/.test(m.text) ? { fields: { limit: m.get('numeral') } } : {}),
    1.5,
  ),
  clause(
    '(LIMIT | ONLY)? FIRST &(OUTPUT? (RESULTS | SINGLE | name SINGLE)) RESULTS? | ONLY SINGLE &(END | STOP | COMMA) | STOP_AT_FIRST RESULTS?',
    { fields: { limit: 1 } },
  ),
  clause(
    '(TOP | FIRST | LIMIT | BELOW | ONLY)? count (RESULTS | FILE)? PER HOST | PER HOST? UPON? (BELOW | ONLY | LIMIT | TOP)* SHOW? count RESULTS?',
    (m) => ({ fields: { limitPerHost: m.get('count') } }),
  ),
  clause('TIMEOUT (SET | AS)? age | age TIMEOUT', (m) => ({
    fields: { timeoutSeconds: (ageMs(m.get('age')) ?? 0) / 1000 },
  })),
];
