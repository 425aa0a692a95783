import { DAY_MS } from './time';

const CACHED_DAYS = 20_000;

const padded = (count: number, width: number): string[] =>
  Array.from({ length: count }, (_text, value) => String(value).padStart(width, '0'));
const TWO_DIGITS = /* @__PURE__ */ padded(60, 2);
const THREE_DIGITS = /* @__PURE__ */ padded(1_000, 3);
const dates = new Map<number, string>();

/** Date#toISOString for whole milliseconds, at several times its speed, since every hit has two times. */
export function isoTime(epochMs: number): string {
  const day = Math.floor(epochMs / DAY_MS);
  let date = dates.get(day);
  if (!date) {
    if (dates.size >= CACHED_DAYS) dates.clear();
    dates.set(day, (date = new Date(day * DAY_MS).toISOString().slice(0, -'00:00:00.000Z'.length)));
  }
  const ms = epochMs - day * DAY_MS;
  const seconds = Math.floor(ms / 1_000);
  return `${date}${TWO_DIGITS[Math.floor(seconds / 3_600)]}:${TWO_DIGITS[Math.floor(seconds / 60) % 60]}:${TWO_DIGITS[seconds % 60]}.${THREE_DIGITS[ms % 1_000]}Z`;
}
