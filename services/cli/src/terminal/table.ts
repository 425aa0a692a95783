import { eastAsianWidth } from 'get-east-asian-width';
import { escapeLine } from './escape';
import { lookOf } from './look';
import { print, printJson } from './output';

export type Columns<Row> = Record<string, (row: Row) => string | number | undefined>;

function widthOf(text: string): number {
  let width = 0;
  for (const character of text) width += eastAsianWidth(character.codePointAt(0) ?? 0);
  return width;
}

/** Aligned columns with no blank inside an empty one, or with `json` one object a line. */
export function printTable<Row>(rows: readonly Row[], columns: Columns<Row>, json = false): Promise<void> {
  if (json) return printJson(...rows);
  const cellsOf = (row: Row): string[] =>
    Object.values(columns).map((cell) => escapeLine(String(cell(row) ?? '').replaceAll('\t', ' ') || '-'));
  const lines = [Object.keys(columns), ...rows.map(cellsOf)];
  const widths = Object.keys(columns).map((_, at) =>
    lines.reduce((most, line) => Math.max(most, widthOf(line[at] ?? '')), 0),
  );
  const aligned = lines.map((line) =>
    line
      .map((cell, at) => cell + ' '.repeat((widths[at] ?? 0) - widthOf(cell)))
      .join('  ')
      .trimEnd(),
  );
  const look = lookOf(process.stdout);
  return print(aligned.map((line, at) => `${look.show(line, at ? undefined : 'bold')}\n`).join(''));
}

/** 2026-05-01 14:03:27, in the local zone. */
export function localTime(time: string | number): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, -5).replace('T', ' ');
}

export function bar(share: number, width: number): string {
  return '█'.repeat(share > 0 ? Math.max(1, Math.round(share * width)) : 0).padEnd(width);
}
