import { CSV_CONTENT_TYPE, csvHeader, csvRow, type CsvCell } from './csv';
import type { LinesEvent, ResultEvent, TurnEvent } from './events';
import type { ExportFormat } from './query';

export const NDJSON_CONTENT_TYPE = 'application/x-ndjson; charset=utf-8';

export interface ExportWriter {
  contentType: string;
  start: string;
  /** The records for one event. Only an export that ends with the record for `done` is whole. */
  write(event: TurnEvent): string;
}

const COLUMNS = [
  'record',
  'host',
  'path',
  'kind',
  'size',
  'modified',
  'changed',
  'owner',
  'group',
  'mode',
  'target',
  'sha256',
  'line',
  'time',
  'text',
  'count',
  'state',
  'note',
  'pathBase64',
] as const;

function row(cells: Partial<Record<(typeof COLUMNS)[number], CsvCell>>): string {
  return csvRow(COLUMNS.map((column) => cells[column]));
}

const joined = (notes: (string | false | undefined)[]): string | undefined =>
  notes.filter(Boolean).join('; ') || undefined;

function lineRows({ host, file: path, fileBytes: pathBase64, matches = [] }: ResultEvent | LinesEvent): string {
  let rows = '';
  for (const { line, time, text, cut, before = [], after = [] } of matches) {
    const context = (texts: string[], first: number): string =>
      texts
        .map((text, index) => row({ record: 'context', host, path, line: first + index, text, pathBase64 }))
        .join('');
    rows += context(before, line - before.length);
    rows += row({ record: 'line', host, path, line, time, text, note: cut ? 'excerpt' : undefined, pathBase64 });
    rows += context(after, line + 1);
  }
  return rows;
}

function hitRow(hit: ResultEvent): string {
  const { host, file: path, kind, size, modified, changed, owner, group, mode, target, sha256 } = hit;
  const note = joined([hit.binary && 'binary', hit.moreMatches && 'has more matching lines']);
  const [count, pathBase64] = [hit.matchCount, hit.fileBytes];
  return row({
    record: 'hit',
    host,
    path,
    kind,
    size,
    modified,
    changed,
    owner,
    group,
    mode,
    target,
    sha256,
    count,
    note,
    pathBase64,
  });
}

function csvRecords(event: TurnEvent): string {
  switch (event.type) {
    case 'result':
      return hitRow(event) + lineRows(event);
    case 'lines':
      return lineRows(event);
    case 'totals': {
      const { host, rows } = event;
      return rows
        .map(({ path, bytes, files }) => row({ record: 'total', host, path, size: bytes, count: files }))
        .join('');
    }
    case 'host': {
      const { host, hits, state, reason, truncated, skipped } = event;
      const skips = skipped.map(({ reason, count, samples }) =>
        row({ record: 'skipped', host, count, state: reason, note: joined(samples) }),
      );
      return (
        row({ record: 'host', host, count: hits, state, note: joined([reason, truncated && 'cut by a limit']) }) +
        skips.join('')
      );
    }
    case 'tool_call':
      return row({ record: 'search', count: event.hosts.length, note: JSON.stringify(event.args) });
    case 'error':
      return row({ record: 'error', state: event.code, note: event.message });
    case 'done':
      return row({
        record: 'done',
        count: event.total,
        state: event.outcome,
        note: joined([event.truncated && 'cut by a limit']),
      });
    default:
      return '';
  }
}

function ndjsonRecord(event: TurnEvent): string {
  return event.type === 'turn' || event.type === 'delta' || event.type === 'progress'
    ? ''
    : `${JSON.stringify(event)}\n`;
}

export function exportWriter(format: ExportFormat): ExportWriter {
  return format === 'csv'
    ? { contentType: CSV_CONTENT_TYPE, start: csvHeader(COLUMNS), write: csvRecords }
    : { contentType: NDJSON_CONTENT_TYPE, start: '', write: ndjsonRecord };
}

export function exportFileName(format: ExportFormat, time: number): string {
  return `fleetfind-${new Date(time).toISOString().replace(/[-:]|\.\d+/g, '')}.${format}`;
}
