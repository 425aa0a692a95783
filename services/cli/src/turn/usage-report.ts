import prettyBytes from 'pretty-bytes';
import { print, tell } from '../terminal/output';
import { bar } from '../terminal/table';
import type { Report } from './report';

const ROWS_AT_MOST = 50;

/** For a terminal: the largest directories of all hosts, with bars. */
export const reportUsage: Report = async ({ totals, totalsRowCount }, { look, flags }) => {
  const rows = [...totals].flatMap(([host, rows]) => rows.map((row) => ({ host, ...row })));
  const shown = rows.sort((a, b) => b.bytes - a.bytes).slice(0, flags.all ? undefined : ROWS_AT_MOST);
  const lines = shown.map(({ host, path, bytes, files }) => {
    const figures = `${prettyBytes(bytes, { binary: true }).padStart(10)} ${files.toLocaleString('en').padStart(11)} files`;
    const share = look.show(bar(bytes / (shown[0]?.bytes || 1), 16), 'green');
    return `${figures} ${share} ${look.show(host, 'cyan')}:${look.show(path, 'magenta')}\n`;
  });
  await print(lines.join(''));
  if (shown.length < totalsRowCount)
    tell(`The largest ${shown.length} of ${totalsRowCount} rows; a pipe gets them all.`, 'dim');
};
