import { clsx } from 'clsx';
import { File, FileQuestionMark, FileSymlink, Folder } from 'lucide-react';
import type { ReactNode } from 'react';
import { useFormat } from '../i18n/format';
import { Badge } from '../ui/badge';
import { Highlighted } from '../ui/highlighted';
import { HostName } from '../ui/host-name';
import { baseNameOf, directoryOf, type FileRow, type Grouping, type LineRow, type Row } from './result-tree';
import { useStrings } from './strings';

const ICONS = { file: File, directory: Folder, symlink: FileSymlink, other: FileQuestionMark };
const LEAD = 24;

/** Loses its beginning when it does not fit, since paths differ at their ends. */
function Directory({ path, className }: { path: string; className?: string }): ReactNode {
  return (
    <span dir="rtl" className={clsx('truncate text-left whitespace-pre text-muted', className)}>
      <bdi dir="ltr">{path}</bdi>
    </span>
  );
}

function Path({ file }: { file: string }): ReactNode {
  return (
    <span className="flex min-w-0">
      <Directory path={directoryOf(file).replace(/\/?$/, '/')} className="min-w-4 shrink-1000" />
      <span className="truncate whitespace-pre">{baseNameOf(file)}</span>
    </span>
  );
}

function FileContent({ row: { hit }, grouping }: { row: FileRow; grouping: Grouping }): ReactNode {
  const t = useStrings();
  const Icon = ICONS[hit.kind];
  const lines = hit.matchCount ?? hit.matches?.length;
  return (
    <>
      {grouping !== 'host' && (
        <HostName host={hit.host} className={clsx(grouping === 'none' && 'w-16 shrink-0 @xl:w-24')} />
      )}
      {grouping !== 'path' && (
        <Icon className={clsx('size-3.5', hit.kind === 'directory' ? 'text-accent' : 'text-muted')} />
      )}
      {grouping === 'host' && <span className="truncate whitespace-pre">{baseNameOf(hit.file)}</span>}
      {grouping === 'none' && <Path file={hit.file} />}
      {hit.target !== undefined && <span className="shrink-10 truncate text-muted">→ {hit.target}</span>}
      {hit.binary && <Badge>{t('binary')}</Badge>}
      {Boolean(lines) && (
        <span className="ml-1 shrink-0 font-sans text-muted">
          {t(hit.moreMatches && hit.matchCount === undefined ? 'moreLines' : 'lines', { count: lines ?? 0 })}
        </span>
      )}
    </>
  );
}

function LineContent({ row: { line, text, match } }: { row: LineRow }): ReactNode {
  // A match far to the right would be out of sight.
  const [start = 0] = match?.ranges[0] ?? [];
  const skipped = start > LEAD * 3 ? start - Array.from(text.slice(0, start)).slice(-LEAD).join('').length : 0;
  const ranges = match?.ranges.map(([from, to]): [number, number] => [from - skipped, to - skipped]);
  return (
    <>
      <span className="min-w-7 shrink-0 pr-1 text-right text-muted tabular-nums">{line}</span>
      <span className={clsx('truncate whitespace-pre [tab-size:2]', !match && 'text-muted')}>
        {skipped > 0 && '…'}
        <Highlighted text={text.slice(skipped)} ranges={ranges ?? []} />
        {match?.cut && '…'}
      </span>
    </>
  );
}

export function RowContent({ row, grouping }: { row: Row; grouping: Grouping }): ReactNode {
  const t = useStrings();
  switch (row.kind) {
    case 'file':
      return <FileContent row={row} grouping={grouping} />;
    case 'line':
      return <LineContent row={row} />;
    case 'host':
      return (
        <>
          <HostName host={row.label} className="text-sm font-semibold" />
          <Badge>{t('hits', { count: row.hits })}</Badge>
        </>
      );
    case 'directory':
      return (
        <>
          <Directory path={row.label} />
          <span className="ml-1 shrink-0 font-sans text-muted">{t('hits', { count: row.hits })}</span>
        </>
      );
    case 'path':
      return (
        <>
          <Path file={row.label} />
          <Badge>{t('hosts', { count: row.hits })}</Badge>
        </>
      );
  }
}

export function FileDetails({ row: { hit } }: { row: FileRow }): ReactNode {
  const format = useFormat();
  return (
    <span className="flex shrink-0 gap-4 text-[11px] whitespace-nowrap text-muted">
      <span className="hidden @3xl:block">{hit.mode}</span>
      <span title={`${hit.owner}:${hit.group} ${hit.mode}`} className="hidden w-14 truncate @xl:block">
        {hit.owner}
      </span>
      <span title={`${format.count(hit.size)} B`} className="w-14 text-right">
        {hit.kind === 'directory' ? '' : format.bytes(hit.size)}
      </span>
      <time dateTime={hit.modified} title={format.exactTime(hit.modified)} className="hidden @md:block">
        {format.dateTime(hit.modified)}
      </time>
    </span>
  );
}
