const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];
const MONTH = `(?<month>${MONTHS.join('|')})`;
const CLOCK = String.raw`(?<hour>\d\d?):(?<minute>\d\d):(?<second>\d\d)(?:[.,:](?<fraction>\d{1,9}))?`;
const ZONE = String.raw`(?: ?(?<zone>Z\b|(?:UTC|GMT)?[+-](?:[01]\d):?(?:00|30|45)\b|(?<! )[+-][01]\d\b|(?:UTC|GMT)\b))?`;
/** What loggers put before the time: colours, a priority, a level, bracketed fields, a key. Not prose. */
const PREFIX = String.raw`^(?:(?:\x1b\[[\d;]{0,12}m|<\d{1,3}>(?:1 )?|\[[^\]]{0,60}\]|[A-Z]{1,8}\b|level=\w+|\d{1,7}:[MSCX]\b)[ \t:,|-]{0,8}){0,4}(?:(?:time|ts|t|timestamp)=|# Time: )?[["(<]?`;

/** Tried in this order. Each is anchored or starts with a fixed character, and sees only a line's start. */
const FORMATS = [
  // ISO 8601, Java, Python, Go, nginx's error log
  String.raw`${PREFIX}(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)(?:[T_]| {1,2}| - )${CLOCK}${ZONE}`,
  // syslog, Apache's error log, ctime
  String.raw`${PREFIX}(?:[A-Z][a-z]{2} )?${MONTH} {1,2}(?<day>\d\d?) ${CLOCK}(?: (?:[A-Z]{3,4} )?(?<year>20\d\d)(?![\w.-]))?`,
  // Access logs
  String.raw`^\S.*?\[(?<day>\d\d)/${MONTH}/(?<year>\d{4})[: ]${CLOCK}${ZONE}\]`,
  String.raw`^\S+ (?:\S+ ){1,4}\[(?<year>\d{4})-(?<month>\d\d)-(?<day>\d\d)T${CLOCK}${ZONE}\] "`,
  // Tomcat, PHP, Redis
  String.raw`${PREFIX}(?<day>\d\d?)[-/ ]${MONTH}[-/ ](?<year>\d{4})[: ]${CLOCK}${ZONE}`,
  // java.util.logging
  String.raw`${PREFIX}${MONTH} (?<day>\d\d?), (?<year>\d{4}) ${CLOCK} (?<half>[AP]M)`,
  // Kubernetes components
  String.raw`^[IWEF](?<month>\d\d)(?<day>\d\d) ${CLOCK}`,
].map((source) => new RegExp(source));

const AUDIT = /^(?:node=\S+ )?type=\S+ msg=audit\((\d{10}\.\d{3}):/;
const JSON_KEYS = [
  '@timestamp',
  'timestamp',
  'time',
  'ts',
  '@t',
  't',
  'datetime',
  'date',
  'asctime',
  'timeMillis',
  'time_iso8601',
  'time_local',
  'instant',
];
const OPEN_BRACE = 0x7b;
const LINE_START_BYTES = 256;
const LONGEST_JSON_BYTES = 256 * 1024;
/** A log's last line can be this far ahead of its mtime when the writer uses another zone. */
const AHEAD_OF_MTIME_MS = 2 * 86_400_000;
const YEARS_TO_A_LEAP_DAY = 8;

type Fields = Partial<Record<string, string>>;

function zoneOffsetMs(zone: string): number {
  const [, sign, hours = 0, minutes = 0] = /([+-])(\d\d):?(\d\d)?/.exec(zone) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

function instantIn(year: number, fields: Fields): number | undefined {
  const { month: monthText = '', half, zone, fraction = '' } = fields;
  const month = monthText.length === 3 ? MONTHS.indexOf(monthText) : Number(monthText) - 1;
  const [day, minute, second] = [Number(fields.day), Number(fields.minute), Number(fields.second)];
  const hour = half ? (Number(fields.hour) % 12) + (half === 'PM' ? 12 : 0) : Number(fields.hour);
  if (month < 0 || month > 11 || day < 1 || hour > 23 || minute > 59 || second > 60) return undefined;
  if (day > 28 && Date.UTC(year, month, day) >= Date.UTC(year, month + 1, 1)) return undefined;
  const ms = Number(fraction.padEnd(3, '0').slice(0, 3));
  if (zone) return Date.UTC(year, month, day, hour, minute, second, ms) - zoneOffsetMs(zone);
  return new Date(year, month, day, hour, minute, second, ms).getTime();
}

function parseText(text: string, writtenByMs: number): number | undefined {
  for (const format of FORMATS) {
    const fields = format.exec(text)?.groups;
    if (!fields) continue;
    if (fields.year) return instantIn(Number(fields.year), fields);
    const latest = writtenByMs + AHEAD_OF_MTIME_MS;
    for (let back = 0, year = new Date(latest).getFullYear(); back <= YEARS_TO_A_LEAP_DAY; back++) {
      const instant = instantIn(year - back, fields);
      if (instant !== undefined && instant <= latest) return instant;
    }
  }
  const seconds = AUDIT.exec(text)?.[1];
  return seconds ? parseEpoch(Number(seconds)) : undefined;
}

/** Seconds, milliseconds, microseconds or nanoseconds, told apart by size. A smaller number is a duration. */
function parseEpoch(value: number): number | undefined {
  for (const perSecond of [1, 1e3, 1e6, 1e9]) {
    const seconds = value / perSecond;
    if (seconds >= 1e9 && seconds < 1e10) return Math.floor(seconds * 1_000 + 0.01);
  }
  return undefined;
}

function parseValue(value: unknown, writtenByMs: number): number | undefined {
  if (typeof value === 'number') return parseEpoch(value);
  if (typeof value === 'string')
    return parseText(value.slice(0, LINE_START_BYTES), writtenByMs) ?? parseEpoch(Number(value));
  // MongoDB and Log4j 2 wrap the time in an object.
  const { $date, epochSecond, nanoOfSecond } = (value ?? {}) as Record<string, unknown>;
  if (typeof epochSecond === 'number') return parseEpoch(epochSecond + Number(nanoOfSecond ?? 0) / 1e9);
  return typeof $date === 'string' ? parseValue($date, writtenByMs) : undefined;
}

function parseJson(line: Buffer, writtenByMs: number): number | undefined {
  let entry: Record<string, unknown>;
  try {
    entry = JSON.parse(line.toString('latin1', 0, LONGEST_JSON_BYTES)) as Record<string, unknown>;
  } catch {
    return undefined;
  }
  for (const key of JSON_KEYS) {
    const instant = key in entry ? parseValue(entry[key], writtenByMs) : undefined;
    if (instant !== undefined) return instant;
  }
  return undefined;
}

/**
 * The time that starts a log entry, in epoch milliseconds; undefined for a line that continues one. A time without
 * a zone is in this host's. One without a year is the latest that is not after `writtenByMs`, the file's mtime.
 */
export function timestampOf(line: Buffer, writtenByMs: number): number | undefined {
  if (line[0] === OPEN_BRACE) return parseJson(line, writtenByMs);
  return parseText(line.toString('latin1', 0, LINE_START_BYTES), writtenByMs);
}
