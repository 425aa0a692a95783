import { resolveQuery } from './host-query';

const NOW = Date.parse('2026-03-10T12:00:00Z');

it('fixes ages and instants as epoch milliseconds', () => {
  const query = {
    modifiedAfter: '3d',
    modifiedBefore: '2026-03-10T08:00+08:00',
    content: { pattern: 'x', since: '90m' },
  };
  expect(resolveQuery(query, NOW).hostQuery).toMatchObject({
    modifiedAfter: Date.parse('2026-03-07T12:00:00Z'),
    modifiedBefore: Date.parse('2026-03-10T00:00:00Z'),
    content: { since: Date.parse('2026-03-10T10:30:00Z') },
  });
});

it.each([
  [{}, false, 100_000, 50],
  [{ limit: 70 }, false, 70, 70],
  [{ limitPerHost: 7 }, false, 100_000, 7],
  [{ limit: 5, limitPerHost: 7 }, false, 5, 5],
  [{ sort: 'largest' }, false, 50, 50],
  [{ content: { pattern: 'x', count: true } }, false, 1_000_000, 1_000_000],
  [{}, true, 1_000_000, 1_000_000],
  [{ limit: 5 }, true, 5, 5],
  [{ follow: true }, false, Number.MAX_SAFE_INTEGER, undefined],
])('limits %j (every hit: %s) to %d over the fleet and %s a host', (query, everyHit, fleet, perHost) => {
  const { limit, hostQuery } = resolveQuery(query, NOW, everyHit);
  expect([limit, hostQuery.limit]).toEqual([fleet, perHost]);
});

it('allows a search 30 seconds and a follow an hour', () => {
  expect([{}, { follow: true }].map((query) => resolveQuery(query, NOW).timeoutMs)).toEqual([30_000, 3_600_000]);
});
