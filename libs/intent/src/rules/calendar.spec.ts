import { periodOfText } from './calendar';

// Whatever zone the process runs in, its date differs from that of at least one of these callers.
describe.each([
  ['Pacific/Kiritimati', '00:30', '+14:00'],
  ['Pacific/Pago_Pago', '23:30', '-11:00'],
])('for a caller in %s at %s on Wednesday 11 March', (timeZone, clock, offset) => {
  const context = { now: Date.parse(`2026-03-11T${clock}${offset}`), timeZone, hosts: [] };

  it.each([
    ['today', '11T00'],
    ['今天', '11T00'],
    ['yesterday', '10T00'],
    ['昨天', '10T00'],
    ['前天', '09T00'],
    ['昨天下午3点', '10T15'],
    ['Monday', '09T00'],
    ['周一', '09T00'],
    ['周三', '11T00'],
    ['Wednesday', '11T00'],
    ['midnight', '11T00'],
  ])('%s begins at %s', (text, start) => {
    expect(periodOfText(text, context)?.start).toBe(`2026-03-${start}:00:00${offset}`);
  });
});
