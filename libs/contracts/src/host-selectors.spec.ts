import fc from 'fast-check';
import { execFileSync } from 'node:child_process';
import { filterHosts, selectHosts } from './host-selectors';

const hosts = [
  { name: 'db-01', labels: { role: 'db', env: 'prod' } },
  { name: 'web-01', labels: { role: 'web', env: 'prod' } },
  { name: 'web-07', labels: { role: 'web', env: 'test' } },
];
const names = (selected) => selected.map(({ name }) => name);

it.each([
  [undefined, ['db-01', 'web-01', 'web-07']],
  [['WEB-*'], ['web-01', 'web-07']],
  [
    ['role=db', 'web-07'],
    ['db-01', 'web-07'],
  ],
  [['web-*, env=prod'], ['web-01']],
  [['web-*', '!web-07'], ['web-01']],
  [['!env=prod'], ['web-07']],
  [['web-*', ' !web-07, !env=test'], ['web-01']],
  [['role=web,!web-0[1-3]'], ['web-07']],
])('selects %j', (selectors, expected) => {
  expect(names(selectHosts(hosts, selectors))).toEqual(expected);
});

it.each([
  [['web-*', 'dv-*'], /No host matches "dv-\*"/],
  [['!web-7'], /No host matches "!web-7"/],
  [['web-01,db-01'], /A comma means both/],
  [['constructor=*'], /No host matches/],
  [['db-*', '!db-01'], /leave out every host/],
])('takes %j for a mistake', (selectors, message) => {
  expect(() => selectHosts(hosts, selectors)).toThrow(message);
});

it("matches names as the shell's patterns do", () => {
  const glob = fc.array(fc.constantFrom('a', 'b', '1', '-', '*', '?', '[ab]', '[!a]', '[0-9]'), {
    minLength: 1,
    maxLength: 6,
  });
  const name = fc.string({ unit: fc.constantFrom('a', 'b', '1', '-'), minLength: 1, maxLength: 5 });
  const cases = fc.sample(
    fc.tuple(
      glob.map((parts) => parts.join('')),
      name,
    ),
    { seed: 1, numRuns: 3_000 },
  );
  const script = cases.map(([pattern, text]) => `case ${text} in ${pattern}) echo 1;; *) echo 0;; esac`).join('\n');
  const expected = execFileSync('sh', { input: script, encoding: 'utf8' }).trim().split('\n').map(Number);
  expect(cases.map(([pattern, text]) => filterHosts([{ name: text, labels: {} }], [pattern]).length)).toEqual(expected);
  expect(new Set(expected).size).toBe(2);
});

it('answers for a pattern that would make a regular expression run away', () => {
  expect(filterHosts([{ name: 'a'.repeat(250), labels: {} }], [`${'*a'.repeat(120)}b`])).toEqual([]);
});
