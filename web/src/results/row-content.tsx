import { clsx } from 'clsx';
import { File, FileQuestionMark, FileSymlink, Folder } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { useFormat } from '../i18n/format';
import { Badge } from '../ui/badge';
import { Highlighted } from '../ui/highlighted';
import { HostName } from '../ui/host-name';
import { visibleText } from '../ui/visible-text';
import { baseNameOf, directoryOf, type FileRow, type Grouping, type LineRow, type Row } from './result-tree';
import { useStrings } from './strings';

const ICONS = { file: File, directory: Folder, symlink: FileSymlink, other: FileQuestionMark };

/** Loses its beginning when it does not fit. */
function Ending({ text, className }: { text: string; className?: string }): ReactNode {
  return (
    <span dir="rtl" className={clsx('truncate text-left whitespace-pre', className)}>
      {/* Without the left-to-right mark, a space at the end would move to the other side. */}
      <bdi dir="ltr" className="after:content-['\200e']">
        {visibleText(text)}
      </bdi>
    </span>
  );
}

function Path({ file }: { file: string }): ReactNode {
  return (
    <span className="flex min-w-0">
      <Ending text={directoryOf(file).replace(/\/?$/, '/')} className="min-w-4 shrink-1000 text-muted" />
      <span className="truncate whitespace-pre">{visibleText(baseNameOf(file))}</span>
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
      {grouping === 'host' && <span className="truncate whitespace-pre">{visibleText(baseNameOf(hit.file))}</span>}
      {grouping === 'none' && <Path file={hit.file} />}
      {hit.target !== undefined && <span className="shrink-10 truncate text-muted">→ {visibleText(hit.target)}</span>}
      {hit.binary && <Badge>{t('binary')}</Badge>}
      {Boolean(lines) && (
        <span className="ml-1 shrink-0 font-sans text-muted">
          {t(hit.moreMatches && hit.matchCount === undefined ? 'moreLines' : 'lines', { count: lines ?? 0 })}
        </span>
      )}
    </>
  );
}

/** What precedes the first match gives way when that would otherwise be out of sight. */
function LineContent({ row: { line, text, match } }: { row: LineRow }): ReactNode {
  const [start = 0] = match?.ranges[0] ?? [];
  const rest = visibleText(text.slice(start)) + (match?.cut ? '…' : '');
  const ranges = match?.ranges.map(([from, to]): [number, number] => [from - start, to - start]) ?? [];
  return (
    <>
      <span className="min-w-7 shrink-0 pr-1 text-right text-muted">{line || ''}</span>
      <span className={clsx('flex min-w-0 flex-1 [tab-size:2]', !match && 'text-muted')}>
        <Ending text={text.slice(0, start)} />
        <span style={{ flex: `1 0 min(45%, ${rest.length * 2}ch)` }} className="truncate whitespace-pre">
          <Highlighted text={rest} ranges={ranges} />
        </span>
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
          <Ending text={row.label} className="text-muted" />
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

export const FileDetails = memo(function FileDetails({ row: { hit } }: { row: FileRow }): ReactNode {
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
});
