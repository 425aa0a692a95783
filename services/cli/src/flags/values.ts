import type { FileRequest, Labels, Perm } from '@fleetfind/contracts';
import { InvalidArgumentError } from 'commander';

export const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;

const SECONDS: Record<string, number> = { '': 1, s: 1, m: 60, h: 3_600, d: 86_400, w: 604_800 };
const LOCAL_TIME = /^(?:(\d{4})[-/](\d\d?)[-/](\d\d?))?(?:(?:^|[T ])(\d\d?):(\d\d)(?::(\d\d))?)?$/;

function refuse(remedy: string): never {
  throw new InvalidArgumentError(remedy);
}

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function wholeNumber(text: string): number {
  return /^\d+$/.test(text) ? Number(text) : refuse('Give a whole number.');
}

export function seconds(text: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?)([smhdw]?)$/.exec(text) ?? refuse('Give seconds, or 90m, 12h or 3d.');
  return Number(amount) * (SECONDS[unit] ?? 1);
}

/** Units are powers of 1,024, as in find and du. */
export function bytes(text: string): number {
  const [, amount, unit] =
    /^(\d+(?:\.\d+)?) ?(?:([kmgt])(?:i?b)?|b)?$/i.exec(text) ?? refuse('Give bytes, or 10K, 5M or 1.5G.');
  return Math.round(Number(amount) * 1_024 ** (unit ? 'kmgt'.indexOf(unit.toLowerCase()) + 1 : 0));
}

/** A local date or time becomes an instant. Ages and instants go as they are, for the gateway to check. */
function timeOn(text: string, day: Date): string {
  const parts = text ? LOCAL_TIME.exec(text) : null;
  if (!parts) return text;
  const fieldsOf = (date: Date): number[] => [
    date.getFullYear(),
    date.getMonth() + 1,
    date.getDate(),
    date.getHours(),
    date.getMinutes(),
    date.getSeconds(),
  ];
  const fields = fieldsOf(day).map((ofDay, at) => Number(parts[at + 1] ?? (at < 3 ? ofDay : 0)));
  const [year = 0, month = 0, ...rest] = fields;
  const date = new Date(year, month - 1, ...rest);
  return fieldsOf(date).join() === fields.join() ? date.toISOString() : refuse('There is no such local time.');
}

export const time = (text: string): string => timeOn(text, new Date());

/** Checks a time, but leaves it to `timeWindow`, as its day may depend on the other end. */
export function windowEnd(text: string): string {
  time(text);
  return text;
}

function dayAfter(day: Date, days: number): Date {
  return new Date(day.getFullYear(), day.getMonth(), day.getDate() + days);
}

/** A start with no date is the latest that has passed, and an end with no date is the first after the start. */
export function timeWindow(from?: string, to?: string): [from?: string, to?: string] {
  const now = new Date();
  let start = from && timeOn(from, now);
  if (from && start && Date.parse(start) > now.getTime()) start = timeOn(from, dayAfter(now, -1));
  const startsAt = new Date(start && /^\d{4}-/.test(start) ? start : NaN);
  const startDay = Number.isNaN(startsAt.getTime()) ? now : startsAt;
  let end = to && timeOn(to, startDay);
  if (to && end && Date.parse(end) < startsAt.getTime()) end = timeOn(to, dayAfter(startDay, 1));
  if (end && /^\d{4}-/.test(end) && Date.parse(end) <= startsAt.getTime()) {
    throw new Error(`No time lies from ${from} to ${to}. Give an end that is after the start.`);
  }
  return [start, end];
}

export function perm(text: string): Perm {
  const [, sign, mode = ''] = /^([-/]?)(0?[0-7]{1,4})$/.exec(text) ?? refuse('Give an octal mode: 644, -4000 or /022.');
  return { mode, match: sign ? (sign === '-' ? 'all' : 'any') : 'exact' };
}

export const account = (text: string): string | number => (/^\d+$/.test(text) ? Number(text) : text);

export function label(text: string, earlier: Labels = {}): Labels {
  const [, key = '', value = ''] = /^([^=]+)=(.+)$/.exec(text) ?? refuse('Give KEY=VALUE, such as role=db.');
  return { ...earlier, [key]: value };
}

export function hostFile(text: string): FileRequest {
  const [, host = '', path = ''] =
    /^([^:/]+):(\/.*)$/s.exec(text) ?? refuse('Give HOST:/PATH, such as web-01:/etc/hosts.');
  return { host, path };
}
