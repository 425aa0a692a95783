import type { AuditEntry } from '@fleetfind/contracts';
import type { TurnFigures } from './turn-audit';
import { UsageReport } from './usage-report';

function turn(time: string, figures: Partial<TurnFigures> = {}): AuditEntry {
  const details: TurnFigures = { turnId: 't', outcome: 'complete', searched: true, hits: 1, durationMs: 1, ...figures };
  return { id: '', time, category: 'usage', actor: 'ada', action: 'turn.end', details };
}

function report(entries: AuditEntry[], days: number, timeZone: string, now: string) {
  const usage = new UsageReport(days, timeZone, Date.parse(now));
  for (const entry of entries) usage.add(entry);
  return usage.result();
}

it.each([
  ['Asia/Shanghai', '2026-03-08T15:59:59Z', '2026-03-08T16:00:00Z'],
  ['Asia/Kathmandu', '2026-03-08T18:14:59Z', '2026-03-08T18:15:00Z'],
  ['America/New_York', '2026-03-09T03:59:59Z', '2026-03-09T04:00:00Z'],
])('splits days at midnight in %s, and leaves none out', (timeZone, before, midnight) => {
  const { days, total } = report([turn(midnight), turn(before), turn('2026-03-01T00:00:00Z')], 3, timeZone, midnight);
  expect(days.map(({ date, searches }) => `${date} ${searches}`)).toEqual([
    '2026-03-07 0',
    '2026-03-08 1',
    '2026-03-09 1',
  ]);
  expect(total.searches).toBe(2);
});

it('takes times only from turns that searched, and first hits only from those that had one', () => {
  const now = '2026-05-01T12:00:00Z';
  const timed = Array.from({ length: 19 }, (_, n) =>
    turn(now, { durationMs: (n + 1) * 10, firstHitMs: n + 1, hits: 2 }),
  );
  const others = [
    turn(now, { hits: 0, durationMs: 5_000 }),
    turn(now, { searched: false, outcome: 'declined', hits: 0 }),
  ];
  const { total, outcomes } = report([...others, ...timed], 1, 'UTC', now);
  expect(total).toMatchObject({ searches: 20, empty: 1, hits: 38 });
  expect([total.durationMs, total.firstHitMs]).toEqual([
    { median: 100, p95: 190 },
    { median: 10, p95: 19 },
  ]);
  expect(outcomes).toEqual({ complete: 20, declined: 1 });
});
