import { createHash } from 'node:crypto';
import { timestampOf } from './timestamps';

const SEED = process.env.FLEETFIND_PROPERTY_SEED ?? '1';
const DAY = 86_400_000;
const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');

const parse = (line: string, writtenBy: number) => timestampOf(Buffer.from(line), writtenBy);
const two = (value: number) => String(value).padStart(2, '0');
const below = (bound: number, label: string) =>
  createHash('sha1')
    .update(SEED + label)
    .digest()
    .readUIntBE(0, 6) % bound;

function partsOf(instant: number, offsetMinutes: number) {
  const [date = '', clock = '', ms = ''] = new Date(instant + offsetMinutes * 60_000).toISOString().split(/[T.Z]/);
  const [year = '', month = '', day = ''] = date.split('-');
  const distance = Math.abs(offsetMinutes);
  const zone = `${offsetMinutes < 0 ? '-' : '+'}${two(Math.floor(distance / 60))}:${two(distance % 60)}`;
  return {
    instant,
    date,
    clock,
    ms,
    year,
    month,
    day,
    name: MONTHS[Number(month) - 1]!,
    zone,
    packedZone: zone.replace(':', ''),
  };
}
type Format = (parts: ReturnType<typeof partsOf>) => string;

const ZONED: Format[] = [
  (t) => `${t.date}T${t.clock}.${t.ms}456${t.zone} web-01 sshd[1]: x`,
  (t) => `<34>1 ${t.date}T${t.clock}${t.zone} web-01 x`,
  (t) => `${t.date} ${t.clock} ${t.packedZone} [info] x`,
  (t) => `time="${t.date}T${t.clock}${t.zone}" level=info`,
  (t) =>
    `192.0.2.1 - 张 [${t.day}/${t.name}/${t.year}:${t.clock} ${t.packedZone}] "GET /?d=2001-01-01T00:00:00 HTTP/1.1"`,
  (t) => `{"request":{"time":"2001-01-01T00:00:00Z"},"time":12,"ts":"${t.date}T${t.clock}.${t.ms}${t.zone}"}\r`,
  (t) => `{"t":{"$date":"${t.date}T${t.clock}.${t.ms}${t.zone}"}}`,
  (t) => `{"level":30,"time":${t.instant},"ms":"${t.ms}"}`,
  (t) => `{"ts":${Math.floor(t.instant / 1_000)}.${t.ms}}`,
  (t) => `type=LOGIN msg=audit(${Math.floor(t.instant / 1_000)}.${t.ms}:7): x`,
];
const LOCAL: Format[] = [
  (t) => `${t.name} ${String(Number(t.day)).padStart(2)} ${t.clock} web-01 kernel: x`,
  (t) => `${t.year}/${t.month}/${t.day} ${t.clock} [error] 1#1: x`,
  (t) => `${t.date} ${t.clock},${t.ms} - app - ERROR x`,
  (t) => `[ERROR] [main] ${t.date} ${t.clock}.${t.ms} x`,
  (t) => `\x1b[32mINFO \x1b[0m[${t.date} ${t.clock}] x`,
  (t) => `${t.day}-${t.name}-${t.year} ${t.clock}.${t.ms} SEVERE x`,
  (t) => `[Mon ${t.name} ${t.day} ${t.clock}.${t.ms}123 ${t.year}] [core:error] x`,
  (t) => `12:M ${t.day} ${t.name} ${t.year} ${t.clock}.${t.ms} * x`,
  (t) => `E${t.month}${t.day} ${t.clock}.${t.ms}000 1 x.go:1] x`,
];

it('reads back any instant from any format', () => {
  for (let round = 0; round < 500; round++) {
    const instant = Date.UTC(2015, 0) + below(20 * 365 * DAY, `instant ${round}`);
    const writtenBy = instant + below(360 * DAY, `age ${round}`);
    const localOffset = -new Date(instant).getTimezoneOffset();
    const isRepeatedHour = new Date(instant - 2 * 3_600_000).getTimezoneOffset() !== -localOffset;
    for (const format of isRepeatedHour ? ZONED : [...ZONED, ...LOCAL]) {
      const parts = partsOf(instant, ZONED.includes(format) ? 30 * (below(52, `zone ${round}`) - 24) : localOffset);
      const line = format(parts);
      const hasMs = line !== format({ ...parts, ms: 'none' });
      expect([line, parse(line, writtenBy)]).toEqual([line, hasMs ? instant : instant - Number(parts.ms)]);
    }
  }
});

it.each([
  ['Dec 31 23:59:59 x', new Date(2026, 11, 31, 23, 59, 59)],
  ['Jan  2 00:00:00 x', new Date(2027, 0, 2)],
  ['Feb 29 00:00:00 x', new Date(2024, 1, 29)],
  ['Mar 01, 2026 12:05:00 AM org.x', new Date(2026, 2, 1, 0, 5)],
])('dates %j in a file last written on 2 January 2027', (line, date) => {
  expect(parse(line, new Date(2027, 0, 2).getTime())).toBe(date.getTime());
});

it.each([
  '',
  '\tat a.b.C.run(C.java:1)',
  'Caused by: expired at 2020-01-01 00:00:00',
  '    2020-01-01 00:00:00',
  '2026-02-30 00:00:00 x',
  '2026-13-01 00:00:00 x',
  '2026-01-01 24:00:00 x',
  '{"time":12}',
  '{"time":',
])('finds no time in %j', (line) => expect(parse(line, Date.now())).toBeUndefined());
