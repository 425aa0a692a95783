import { toResultEvent, type Query } from '@fleetfind/contracts';
import { withMore } from './derived-queries';

const content = { pattern: 'x' };

it.each<[Query, number, boolean, Query | undefined]>([
  [{}, 50, false, { limitPerHost: 500 }],
  [{ limit: 70 }, 70, false, { limit: 700 }],
  [{ limit: 200_000 }, 200_000, false, { limit: 1_000_000 }],
  [{ limit: 1_000_000 }, 1_000_000, false, undefined],
  [{ content }, 1, true, { content: { ...content, maxLines: 200 } }],
  [{ content: { ...content, maxLines: 10_000 } }, 1, true, undefined],
])('raises only the limit that %j met with %i hits', (query, hitCount, moreMatches, expected) => {
  const hits = [toResultEvent('s', 'a', ['/f', 'file', 0, 0, 0, 'root', 'root', 0, { moreMatches }])];
  expect(withMore({ query, hits, hitCount, hitsByHost: new Map([['a', hitCount]]) })).toEqual(expected);
});
