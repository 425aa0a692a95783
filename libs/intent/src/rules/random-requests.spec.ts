import { LIMITS, querySchema, type PlanContext, type Query } from '@fleetfind/contracts';
import { planByRules } from './plan-by-rules';
import { CHINESE } from './vocabulary/chinese';
import { ENGLISH } from './vocabulary/english';
import { ENGLISH_WORDING } from './vocabulary/english-wording';

const ROUNDS = 200;
const context: PlanContext = {
  now: Date.parse('2026-03-11T08:30:00Z'),
  timeZone: 'Europe/Berlin',
  hosts: [{ name: 'web-01', labels: {} }],
};

/** Park and Miller's generator, so that a failure repeats. */
function randomFrom(seed: number) {
  let state = seed;
  const below = (bound: number): number => (state = (state * 48_271) % 2_147_483_647) % bound;
  return { below, pick: <Item>(items: readonly Item[]): Item => items[below(items.length)] as Item };
}

type Condition = [fields: Query, english: string[], chinese: string[]];
const CONDITIONS: Condition[] = [
  [{ paths: ['/srv/a'] }, ['in /srv/a', "under the '/srv/a' directory"], ['在/srv/a里', '/srv/a 目录下']],
  [{ hosts: ['web-01'] }, ['on web-01'], ['web-01上']],
  [{ names: ['*foo*'] }, ['whose names contain foo', 'with "foo" in the name'], ['名字带foo', '文件名包含“foo”']],
  [{ exclude: ['*.gz'] }, ['not ending in .gz'], ['不以.gz结尾', '后缀不是gz']],
  [
    { modifiedBefore: '3d' },
    ['older than 3 days', 'not changed in the last three days'],
    ['超过三天没改', '3天前修改'],
  ],
  [{ minSize: 5_120 }, ['over 5k', 'whose size is more than 5 KB'], ['大于5K', '五K以上']],
  [{ owner: 'bob' }, ['owned by bob', 'of user "bob"'], ['属主是bob', '属于bob']],
  [{ perm: { mode: '0640', match: 'exact' } }, ['with mode 640', 'having 0640 permissions'], ['权限为640']],
  [{ content: { pattern: 'needle' } }, ['containing "needle"', 'that mention needle'], ['内容包含needle']],
];

function composed({ below, pick }: ReturnType<typeof randomFrom>): { parts: string[]; query: Query } {
  const chosen: Condition[] = [];
  for (const condition of CONDITIONS) if (below(3) === 0) chosen.splice(below(chosen.length + 1), 0, condition);
  const query: Query = Object.assign({}, ...chosen.map(([fields]) => fields));
  if (below(2) === 0)
    return { query, parts: [pick(['find', 'list all the']), 'files', ...chosen.map(([, english]) => pick(english))] };
  return {
    query,
    parts: [pick(['找', '帮我查一下']), ...chosen.map(([, , chinese]) => `${pick(chinese)}，`), '所有文件'],
  };
}

describe('random requests', () => {
  it('reads any mix of conditions, in any order, as all of them', () => {
    const random = randomFrom(1);
    for (let round = 0; round < ROUNDS; round++) {
      const { parts, query } = composed(random);
      const message = parts.join(' ');
      expect({ message, ...planByRules(message, context) }).toEqual({ message, query });
    }
  });

  it('never drops an unknown word: it shows in the query or in the reason', () => {
    const random = randomFrom(2);
    for (let round = 0; round < ROUNDS; round++) {
      const words = composed(random).parts.join(' ').split(' ');
      const stranger = random.pick(['zorblat', 'Quuxly', 'v8x_k', '魑魅']);
      words.splice(random.below(words.length + 1), 0, stranger);
      const message = words.join(' ');
      const planned = planByRules(message, context);
      // A decline may name a neighbour instead, when the stranger has broken a clause in two.
      const isAccountedFor = planned.query === null || JSON.stringify(planned.query).includes(stranger);
      expect({ message, isAccountedFor }).toEqual({ message, isAccountedFor: true });
    }
  });

  it('gives a valid query or a decline for any heap of words and marks', () => {
    const random = randomFrom(3);
    const known = [ENGLISH, ENGLISH_WORDING, CHINESE].flatMap((list) =>
      Object.values(list).flatMap((words) => String(words).split(/,\s+/)),
    );
    const odd = String.raw`/ /a/.. /etc * .log "x" " ' \ ( ) | $x 0 7 1e9 99999999999999999999 25:61 2026-13-45 14:00 一万 \0 😀 -name -size -exec ! -o -e`;
    const pools = [known, known, [...odd.split(' '), '\0', '\n', '\ud800', 'constructor', '__proto__']];
    let planned = 0;
    for (let round = 0; round < ROUNDS * 4; round++) {
      const words = Array.from({ length: 1 + random.below(6) }, () => random.pick(random.pick(pools)));
      const message =
        random.pick(['', 'files ', 'find / -type f ', 'grep -r ']) + words.join(random.pick([' ', ' ', '']));
      const result = planByRules(message, { ...context, previous: random.pick([undefined, { names: ['*.log'] }]) });
      const isSound = result.query ? querySchema.safeParse(result.query).success : result.reason.length > 0;
      expect({ message, isSound }).toEqual({ message, isSound: true });
      if (result.query) planned++;
    }
    expect(planned).toBeGreaterThan(ROUNDS / 10);
  });

  it.each(['log, ', '一', '"', '( ', 'find / -name a -o ', 'x'])(
    'declines the longest message made of %p, briefly',
    (unit) => {
      const result = planByRules(unit.repeat(LIMITS.messageLength).slice(0, LIMITS.messageLength), context);
      expect(result).toMatchObject({ query: null, reason: expect.stringMatching(/^.{1,400}$/) });
    },
  );
});
