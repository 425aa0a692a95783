export type CsvCell = string | number | boolean | null | undefined;

export const CSV_CONTENT_TYPE = 'text/csv; charset=utf-8';

/** What a spreadsheet takes for the start of a formula, also in full width and after blanks that it would trim. */
const FORMULA_START = /^[\t\r\n]|^[\s\p{Cc}]*[=+\-@＝＋－＠]/u;

function csvCell(cell: CsvCell): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  return `"${FORMULA_START.test(cell) ? "'" : ''}${cell.replaceAll('"', '""')}"`;
}

/** One RFC 4180 record. Text that would run as a formula gets a leading apostrophe. */
export function csvRow(cells: readonly CsvCell[]): string {
  return `${cells.map(csvCell).join(',')}\r\n`;
}

/** The first record, after the byte order mark without which Excel garbles Chinese. */
export function csvHeader(columns: readonly string[]): string {
  return `\uFEFF${csvRow(columns)}`;
}
