import { z } from 'zod';

export const HOUR_MS = 3_600_000;
export const DAY_MS = 86_400_000;

const UNIT_MS = { s: 1_000, m: 60_000, h: HOUR_MS, d: DAY_MS, w: 604_800_000 } as const;
const AGE = /^(\d{1,7}(?:\.\d{1,6})?)([smhdw])$/;
const instantSchema = z.iso.datetime({ offset: true });
const minuteInstantSchema = z.iso.datetime({ offset: true, precision: -1 });

export const timeSchema = z
  .string()
  .refine(
    (text) => AGE.test(text) || instantSchema.safeParse(text).success || minuteInstantSchema.safeParse(text).success,
    'must be an age such as 90m, 12h or 3d, or an ISO instant with its zone, such as 2026-05-01T08:00:00+08:00',
  );

/** The length of an age such as `3d`; undefined for an instant. */
export function ageMs(time: string): number | undefined {
  const age = AGE.exec(time);
  return age ? Math.round(Number(age[1]) * UNIT_MS[age[2] as keyof typeof UNIT_MS]) : undefined;
}

export function toEpochMs(time: string, now: number): number {
  const age = ageMs(time);
  return age === undefined ? Date.parse(time) : now - age;
}

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

export const timeZoneSchema = z.string().max(64).refine(isTimeZone, 'must be an IANA zone, such as Asia/Shanghai');
