import { timeBars } from '@fleetfind/client';
import type { ResultEvent } from '@fleetfind/contracts';
import { HitTimes } from './hit-times';
import { finish, hit } from './test-hits';

it('counts each hit once while its range widens, however often it is interrupted', () => {
  const times: number[] = [];
  const hits: ResultEvent[] = [];
  const histogram = new HitTimes(hits, String);
  expect(finish(histogram.count())).toEqual([]);
  for (const [round, spread] of [0, 1_000, 1_000, 3_600_000, 60_000, 86_400_000].entries()) {
    for (let at = 0; at < 3_000; at++) {
      const time = 1_700_000_000_000 + (((at * 7_919) % 201) - 100) * spread;
      times.push(time);
      hits.push(hit('a', '/f', { modified: new Date(time).toISOString() }));
    }
    const abandoned = histogram.count();
    for (let pauses = 0; pauses < round; pauses++) abandoned.next();
    expect(finish(histogram.count())).toEqual(timeBars(times, String, 18));
  }
});
