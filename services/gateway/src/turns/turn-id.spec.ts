import fc from 'fast-check';
import { formatCursor, isTurnOf, parseCursor, turnIdFor } from './turn-id';

const seeded = { seed: 1, numRuns: 2_000 };
const writers = fc.option(fc.stringMatching(/^[0-9a-z]{1,4}$/), { nil: undefined });

it('reads back every cursor that it writes', () => {
  fc.assert(
    fc.property(fc.string(), fc.string(), fc.nat(), writers, (user, request, after, writer) => {
      const turnId = turnIdFor(user, request);
      expect(parseCursor(formatCursor(turnId, after, writer))).toEqual({ turnId, after, writer });
    }),
    seeded,
  );
});

it('refuses a cursor with anything foreign put into it', () => {
  const cursor = formatCursor(turnIdFor('user', 'request'), 12, 'ab3d');
  fc.assert(
    fc.property(fc.nat(cursor.length), fc.stringMatching(/^[^0-9]+$/), (at, noise) => {
      expect(() => parseCursor(cursor.slice(0, at) + noise + cursor.slice(at))).toThrow(/Last-Event-ID/);
    }),
    seeded,
  );
});

it('gives each user their own turn for a requestId, and knows whose it is', () => {
  fc.assert(
    fc.property(fc.uuid(), fc.string(), (user, request) => {
      const turnId = turnIdFor(user, request);
      expect([turnIdFor(user, request) === turnId, turnIdFor('other', request) === turnId]).toEqual([true, false]);
      expect([isTurnOf(user, turnId), isTurnOf('other', turnId)]).toEqual([true, false]);
    }),
    seeded,
  );
});
