import type { PlanContext } from '@fleetfind/contracts';
import * as chrono from 'chrono-node';
import { DateTime } from 'luxon';
import type { Span } from './meaning';

/** A stretch of the caller's calendar, from `start` up to but not including `end`. */
export interface Period {
  start: string;
  end: string;
  /** A time of day rather than a day, a week or a month. */
  isInstant: boolean;
  /** The text of a time of day that came without a date. */
  clock?: string;
}

const nowIn = ({ now, timeZone }: PlanContext): DateTime => DateTime.fromMillis(now, { zone: timeZone });
const iso = (time: DateTime): string => time.toISO({ suppressMilliseconds: true }) ?? '';
const period = (start: DateTime, end: DateTime): Period => ({
  start: iso(start),
  end: iso(end),
  isInstant: start === end,
});

/** `spec` is a unit and how many of them to go back, as in "week 1". Weeks start on Monday. */
export function periodOfUnit(spec: string, context: PlanContext): Period {
  const [unit, back] = spec.split(' ') as ['week' | 'month' | 'year', string];
  const start = nowIn(context)
    .minus({ [unit]: Number(back) })
    .startOf(unit);
  return period(start, start.plus({ [unit]: 1 }));
}

export const periodOfYear = (year: number, context: PlanContext): Period =>
  periodOfUnit(`year ${nowIn(context).year - year}`, context);

/** `spec` is how many days to go back, then the first and last hour, which may lie in the next day. */
export function periodOfHours(spec: string, context: PlanContext): Period {
  const [back = 0, from = 0, to = 0] = spec.split(' ').map(Number);
  const at = (hour: number): DateTime =>
    nowIn(context)
      .plus({ days: Math.floor(hour / 24) - back })
      .startOf('day')
      .set({ hour: hour % 24 });
  return period(at(from), at(to));
}

/** Reads a date, a time of day or both. What is left open is the latest such time that has begun. */
export function periodOfText(text: string, context: PlanContext): Period | undefined {
  const now = nowIn(context);
  const plain = text.normalize('NFKC');
  const isChinese = /\p{Script=Han}/u.test(plain);
  const source = isChinese ? plain.replace(/(?<=\p{Script=Han})\s+|\s+(?=\p{Script=Han})/gu, '') : plain;
  // chrono wants a day after a Chinese month.
  const isMonth = /月份?$/.test(source);
  const asked = isMonth ? source.replace(/份?$/, '1日') : source;
  // chrono's Chinese parsers read today's date off the process's own clock, so that is set to show the caller's time.
  const wallClock = now.setZone('system', { keepLocalTime: true }).toJSDate();
  const [found] = (isChinese ? chrono.zh.hans : chrono.en).parse(asked, wallClock);
  if (found?.text.length !== asked.length) return undefined;
  const { start: parts } = found;
  const field = (name: chrono.Component): number => parts.get(name) ?? 0;
  const isInstant = parts.isCertain('hour');
  const clock = isInstant ? { hour: field('hour'), minute: field('minute'), second: field('second') } : {};
  const hasDay = parts.isCertain('day') || parts.isCertain('weekday');
  const unit = !isInstant && (isMonth || !hasDay) ? 'month' : 'day';
  // chrono knows nothing of the caller's zone, so only its wall-clock fields are used.
  let start: DateTime = /T.*(?:Z|[+-][\d:]+)$/.test(asked)
    ? DateTime.fromJSDate(parts.date(), { zone: context.timeZone })
    : DateTime.fromObject(
        { year: field('year'), month: field('month'), day: unit === 'month' ? 1 : field('day'), ...clock },
        { zone: context.timeZone },
      );
  if (start > now && !parts.isCertain('year')) {
    start = start.minus(parts.isCertain('weekday') ? { week: 1 } : parts.isCertain('month') ? { year: 1 } : { day: 1 });
  }
  if (!start.isValid) return undefined;
  return {
    ...period(start, isInstant ? start : start.plus({ [unit]: 1 })),
    clock: hasDay ? undefined : isInstant ? source : undefined,
  };
}

/** From the start of one period to the end of another. A bare time of day takes the day of the other end, or `date`. */
export function spanBetween([first, last]: Period[], date: string | undefined, context: PlanContext): Span | undefined {
  if (!first || !last) return undefined;
  const local = (time: string): DateTime => DateTime.fromISO(time, { zone: context.timeZone });
  const onDayOf = (day: DateTime, time: string): DateTime => {
    const { hour, minute, second } = local(time);
    return day.set({ hour, minute, second });
  };
  const day = date === undefined ? (first.clock && !last.clock ? last : first) : periodOfText(date, context);
  if (!day || (date !== undefined && !(first.clock && last.clock))) return undefined;
  const start = first.clock ? onDayOf(local(day.start), first.start) : local(first.start);
  let end = last.clock ? onDayOf(start, last.end) : local(last.end);
  if (last.clock && end <= start) {
    // 下午2点到3点 ends in the same afternoon; 23:50 to 00:10 ends the next day.
    const sameHalf = end.plus({ hours: 12 });
    end = sameHalf > start && end.hour < 12 && !/am$|^0|[早上凌]/i.test(last.clock) ? sameHalf : end.plus({ day: 1 });
  }
  return end > start ? { after: iso(start), before: iso(end) } : undefined;
}
