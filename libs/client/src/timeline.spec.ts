import type { TurnEvent } from '@fleetfind/contracts';
import { timeBars } from './time-bars';
import { inTimeOrder } from './timeline';
import { EMPTY_TURN, reduceTurn } from './turn-state';

const line = (host: string, line: number, time?: string): TurnEvent => ({
  type: 'lines',
  searchId: 's',
  host,
  file: '/f',
  matches: [{ line, text: '', ranges: [], time }],
});

it('merges lines by instant, keeps an entry together, and puts lines without a time last', () => {
  const { lines } = reduceTurn(EMPTY_TURN, [
    { type: 'tool_call', searchId: 's', name: 'search_files', args: {}, planner: 'user', hosts: [] },
    line('a', 9),
    line('b', 1, '2026-05-01T06:00:00Z'),
    line('a', 1, '2026-05-01T14:00:00+08:00'),
    line('b', 2, '2026-05-01T06:00:00Z'),
    line('a', 2, '2026-05-01T14:00:00+08:00'),
    line('c', 1, '2026-05-01T13:59:59+08:00'),
  ]).searches[0]!;
  expect(inTimeOrder(lines).map(({ host, match }) => host + match.line)).toEqual(['c1', 'a1', 'a2', 'b1', 'b2', 'a9']);
});

it.each([[[]], [[5]], [[0, 1_000, 1_000, 59_999, 60_000]], [[0, 1.8e12]]])(
  'counts each of %j in its own bar',
  (times: number[]) => {
    const bars = timeBars(times, String);
    expect(bars.reduce((sum, { value }) => sum + value, 0)).toBe(times.length);
    for (const { from, to, value } of bars)
      expect(times.filter((time) => time >= from && time < to)).toHaveLength(value);
  },
);
