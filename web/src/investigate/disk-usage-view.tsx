import { KEPT } from '@fleetfind/client';
import type { Query } from '@fleetfind/contracts';
import { clsx } from 'clsx';
import { ArrowDownWideNarrow, ChevronRight, Files, Folder, Server, type LucideIcon } from 'lucide-react';
import { useMemo, useRef, useState, type ReactNode } from 'react';
import { useFormat } from '../i18n/format';
import { literalGlob } from '../query/derived-queries';
import type { SearchViewProps } from '../turn/search-view';
import { Button } from '../ui/button';
import { Empty, Notice } from '../ui/notice';
import { Segmented } from '../ui/segmented';
import { visibleText } from '../ui/visible-text';
import { useStrings } from './strings';
import { ownShare, trailOf, usageTree, type UsageNode } from './usage-tree';
import { useThrottled } from './use-throttled';

const ROWS_LISTED = 100;
type Measure = 'bytes' | 'files';

interface UsageRowProps extends Pick<UsageNode, 'name' | Measure> {
  icon: LucideIcon;
  share: number;
  onOpen?: () => void;
}

function UsageRow({ icon: Icon, name, files, bytes, share, onOpen }: UsageRowProps): ReactNode {
  const t = useStrings();
  const format = useFormat();
  const Row = onOpen ? 'button' : 'div';
  return (
    <Row
      onClick={onOpen}
      className={clsx(
        'col-span-full grid grid-cols-subgrid items-center gap-y-1 px-4 py-1.5 text-left text-xs',
        onOpen ? 'hover:bg-hover' : 'text-muted',
      )}
    >
      <span title={name} className="flex min-w-0 items-center gap-2">
        <Icon className="text-muted" />
        <span className={clsx('truncate', onOpen && 'font-mono')}>{visibleText(name)}</span>
      </span>
      <span className="h-2 rounded-sm bg-sunken max-sm:order-last max-sm:col-span-full">
        <span
          className="block h-full rounded-sm bg-bar"
          style={{ width: share > 0 ? `max(2px, ${share * 100}%)` : 0 }}
        />
      </span>
      <span className="text-right font-medium tabular-nums">{format.bytes(bytes)}</span>{' '}
      <span className="text-right text-muted tabular-nums">{t('fileCount', { count: files })}</span>
    </Row>
  );
}

export function DiskUsageView({ search: newest, running, run }: SearchViewProps): ReactNode {
  const t = useStrings();
  const format = useFormat();
  const search = useThrottled(newest, newest.totalsRowCount);
  const root = useMemo(() => usageTree(search.totals, search.query.totals?.by === 'directory'), [search]);
  const [names, setNames] = useState<string[]>();
  const [measure, setMeasure] = useState<Measure>('bytes');
  const chart = useRef<HTMLDivElement>(null);
  if (!root.children.length) return <Empty>{t(running ? 'counting' : 'noTotals')}</Empty>;

  const trail = trailOf(root, names ?? (search.hostNames.length > 1 ? [] : undefined));
  const here = trail.at(-1) ?? root;
  const within = ({ host, path }: UsageNode): Query => ({
    ...search.query,
    ...(host && { hosts: [host] }),
    ...(path && { paths: [literalGlob(path)] }),
  });
  const goTo = (nodes: UsageNode[]): void => {
    setNames(nodes.slice(1).map(({ name }) => name));
    // The button that had the focus is about to go.
    chart.current?.focus();
  };
  const open = (node: UsageNode): void => {
    if (node.children.length) goTo([...trail, node]);
    else run({ ...within(node), totals: { ...search.query.totals, by: 'directory' } });
  };

  const ranked = here.children.toSorted((a, b) => b[measure] - a[measure]);
  const own = ownShare(here);
  const listedSum = ownShare({ ...here, children: ranked.slice(0, ROWS_LISTED) });
  const rest = { files: listedSum.files - own.files, bytes: listedSum.bytes - own.bytes };
  const shareOf = (part: Pick<UsageNode, Measure>): number => part[measure] / (here[measure] || 1);
  const measures = [
    { value: 'bytes' as const, label: t('size') },
    { value: 'files' as const, label: t('files') },
  ];

  return (
    <div ref={chart} tabIndex={-1} className="outline-none">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2 px-4 py-2 text-xs">
        <fieldset aria-label={t('location')} className="flex min-w-0 flex-wrap items-center gap-0.5">
          {trail.map((node, at) => (
            <span key={at} className="flex min-w-0 items-center gap-0.5">
              {at > 0 && <ChevronRight className="text-muted" />}
              <button
                type="button"
                aria-current={node === here ? 'location' : undefined}
                onClick={() => goTo(trail.slice(0, at + 1))}
                className={clsx(
                  'min-h-6 truncate rounded px-1 hover:bg-hover',
                  node === here ? 'font-semibold' : 'text-accent',
                )}
              >
                {visibleText(node.name) || t('allHosts')}
              </button>
            </span>
          ))}
        </fieldset>
        <span className="mr-auto text-muted tabular-nums">
          {format.bytes(here.bytes)} · {t('fileCount', { count: here.files })}
        </span>
        <Button
          size="sm"
          variant="ghost"
          icon={ArrowDownWideNarrow}
          onClick={() => run({ ...within(here), totals: undefined, sort: 'largest' })}
        >
          {t('largestFiles')}
        </Button>
        <Segmented label={t('rankBy')} value={measure} options={measures} onChange={setMeasure} />
      </div>
      {search.totalsRowCount > KEPT.totalsRows && <Notice tone="warn">{t('rowsDropped')}</Notice>}
      <div className="grid max-h-112 grid-cols-[minmax(0,1fr)_auto_auto] gap-x-4 overflow-y-auto border-t py-1 sm:grid-cols-[fit-content(40%)_1fr_auto_auto]">
        {ranked.slice(0, ROWS_LISTED).map((node) => (
          <UsageRow
            key={node.name}
            {...node}
            icon={node.path ? Folder : Server}
            share={shareOf(node)}
            onOpen={() => open(node)}
          />
        ))}
        {ranked.length > ROWS_LISTED && (
          <UsageRow
            {...rest}
            icon={Folder}
            name={t('others', { count: ranked.length - ROWS_LISTED })}
            share={shareOf(rest)}
          />
        )}
        {own.files > 0 && <UsageRow {...own} icon={Files} name={t('directlyHere')} share={shareOf(own)} />}
      </div>
    </div>
  );
}
