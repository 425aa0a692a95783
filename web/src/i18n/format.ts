import type { Language } from '@fleetfind/contracts';
import prettyBytes from 'pretty-bytes';
import { useLanguage } from './define-strings';

type Time = string | number | Date;

export interface Format {
  /** 1,234,567 */
  count: (count: number) => string;
  /** 1.5 MiB */
  bytes: (bytes: number) => string;
  /** 2026-05-01 14:03, in the browser's zone. */
  dateTime: (time: Time) => string;
  /** 2026-05-01 14:03:27 */
  exactTime: (time: Time) => string;
  /** 3 minutes ago */
  ago: (time: Time) => string;
  /** 42 ms, 1.3 s */
  duration: (ms: number) => string;
}

// Swedish writes dates as ISO 8601 does, which reads the same in English and Chinese and lines up in columns.
const minutes = new Intl.DateTimeFormat('sv', { dateStyle: 'short', timeStyle: 'short' });
const seconds = new Intl.DateTimeFormat('sv', { dateStyle: 'short', timeStyle: 'medium' });

/** The zone in which every time is shown, and so the one in which "today" is meant. */
export const { timeZone } = minutes.resolvedOptions();

const UNITS = [
  ['year', 31_536_000],
  ['month', 2_592_000],
  ['day', 86_400],
  ['hour', 3_600],
  ['minute', 60],
] as const;

function formatIn(language: Language): Format {
  const numbers = new Intl.NumberFormat(language, { maximumFractionDigits: 1 });
  const relative = new Intl.RelativeTimeFormat(language);
  return {
    count: (count) => numbers.format(count),
    bytes: (bytes) => prettyBytes(bytes, { binary: true }),
    dateTime: (time) => minutes.format(new Date(time)),
    exactTime: (time) => seconds.format(new Date(time)),
    ago: (time) => {
      const ahead = (new Date(time).getTime() - Date.now()) / 1_000;
      const [unit, length] = UNITS.find(([, length]) => Math.abs(ahead) >= length) ?? ['second', 1];
      return relative.format(Math.trunc(ahead / length), unit);
    },
    duration: (ms) => (ms < 1_000 ? `${Math.round(ms)} ms` : `${numbers.format(ms / 1_000)} s`),
  };
}

const FORMATS = { en: formatIn('en'), zh: formatIn('zh') };

export function useFormat(): Format {
  return FORMATS[useLanguage()];
}
