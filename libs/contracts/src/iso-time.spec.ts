import fc from 'fast-check';
import { MAX_DATE_MS } from './hit';
import { isoTime } from './iso-time';

it('writes every time as Date does', () => {
  const anyTime = fc.oneof(fc.integer({ min: -MAX_DATE_MS, max: MAX_DATE_MS }), fc.integer({ min: -1e9, max: 2e12 }));
  fc.assert(
    fc.property(anyTime, (ms) => {
      expect(isoTime(ms)).toBe(new Date(ms).toISOString());
    }),
    { seed: 1, numRuns: 10_000, examples: [[MAX_DATE_MS - 1], [-MAX_DATE_MS], [-1]] },
  );
});
