import { ageMs } from '@fleetfind/contracts';

const BYTE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'];

/** Not toLocaleString, which loads ICU data on the path of a turn's first summary. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), BYTE_UNITS.length - 1);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${BYTE_UNITS[power]}`;
}

/** As `2026-05-01 08:00:00`, which reads the same in both languages. */
export function formatInstant(instant: string, timeZone: string): string {
  return new Date(instant).toLocaleString('sv-SE', { timeZone });
}

export type AgeUnit = 's' | 'm' | 'h' | 'd' | 'w';

export function splitAge(time: string): [amount: number, unit: AgeUnit] | undefined {
  return ageMs(time) === undefined ? undefined : [Number(time.slice(0, -1)), time.slice(-1) as AgeUnit];
}
