/** Between a Query's values and the text that people type for them. A parser gives undefined for what it cannot read. */

const UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];

/** Exact, so that editing never changes a size by rounding it. */
export function sizeText(bytes: number): string {
  const power = bytes ? UNITS.findLastIndex((_, power) => bytes % 1024 ** power === 0) : 0;
  return `${bytes / 1024 ** power} ${UNITS[power]}`;
}

/** K, KB and KiB are all 1,024 bytes, as for find and du. */
export function parseSize(text: string): number | undefined {
  const [, amount = '', unit = 'b'] = /^([\d.,]+)\s*(?:([kmgt])i?)?b?$/.exec(text.toLowerCase()) ?? [];
  const number = parseNumber(amount);
  return number === undefined ? undefined : Math.round(number * 1024 ** 'bkmgt'.indexOf(unit));
}

export function parseNumber(text: string): number | undefined {
  return /^(\d+|\d{1,3}(,\d{3})+)(\.\d+)?$/.test(text) ? Number(text.replaceAll(',', '')) : undefined;
}

const LOCAL_TIME = /^(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[ T](\d\d?):([0-5]\d)(?::([0-5]\d))?)?$/;

/** A date and time without a zone is the browser's. Anything else is left for the schema to judge. */
export function parseTime(text: string): string | undefined {
  const local = LOCAL_TIME.exec(text);
  if (!local) return text.replace(/^([\d.]+)\s*([smhdw])$/, '$1$2');
  const [year = 0, month = 0, day = 0, hour, minute, second] = local.slice(1).map((part) => Number(part ?? 0));
  const time = new Date(year, month - 1, day, hour, minute, second);
  return time.getMonth() === month - 1 && time.getDate() === day ? time.toISOString() : undefined;
}

/** Besides a line break, what separates two items without being a likely part of one. */
export const SEPARATORS = {
  // A comma inside a selector means "both", so only one that ends a word separates.
  hosts: /\s*,?\s+|,$/,
  paths: /\n|[,，、;；\s]+(?=\/)/,
  names: /\n|[,，、;；]\s*(?=\*)|,\s+|(?<=\*\.\w+)\s+(?=\*\.)/,
};

export function parseList(text: string, separator: RegExp): string[] {
  return text
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);
}
