import { ChartColumn, ChevronsDownUp, ChevronsUpDown, ListFilter, X } from 'lucide-react';
import { useLayoutEffect, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { useFormat } from '../i18n/format';
import type { SearchViewProps } from '../turn/search-view';
import { Button, IconButton } from '../ui/button';
import { FilterBox } from '../ui/filter-box';
import { Empty, Notice } from '../ui/notice';
import { Segmented } from '../ui/segmented';
import type { Filter, Order } from './arrange';
import { ResultCharts } from './result-charts';
import { ResultIndex } from './result-index';
import { ResultList } from './result-list';
import { MAX_ROWS, type Grouping } from './result-tree';
import { useStrings } from './strings';
import { useRowActions } from './use-row-actions';

const ORDERS: Order[] = ['found', 'name', 'largest', 'smallest', 'newest', 'oldest'];
/** More than this are not sorted unasked. */
const SORTED_AT_ONCE = 20_000;
const WORTH_CHARTS = 6;

interface ResultsProps extends SearchViewProps {
  filter: Filter;
  onFilter: (change: Partial<Filter>) => void;
  onSort: () => void;
}

export function Results({ filter, onFilter, onSort, ...props }: ResultsProps): ReactNode {
  const t = useStrings();
  const format = useFormat();
  const { search, running } = props;
  const { hits, query } = search;
  const actionsOf = useRowActions(props);
  const [grouping, setGrouping] = useState<Grouping>(query.sort ? 'none' : 'host');
  const [chosenOrder, setOrder] = useState<Order | undefined>(query.sort);
  const [chosenCharts, setCharts] = useState<boolean>();
  const order = chosenOrder ?? (running || hits.length > SORTED_AT_ONCE ? 'found' : 'name');
  const charts = chosenCharts ?? (hits.length >= WORTH_CHARTS && matchMedia('(min-width: 64rem)').matches);

  const [index] = useState(() => new ResultIndex(format.dateTime));
  const view = useStore(index.view);
  useLayoutEffect(() => index.catchUp(running), [index, search, running]);
  // Late hits are put in order, and late lines filtered, once the last has come.
  const provisional = running && (order !== 'found' || filter.text !== '');
  useLayoutEffect(() => {
    index.rearrange(hits, { grouping, order, filter });
    return () => index.stop();
  }, [index, hits, grouping, order, filter, provisional]);

  const { tree } = view;
  const narrowedTo = [
    filter.host !== undefined && { name: filter.host, clear: { host: undefined } },
    filter.time && {
      name: `${format.dateTime(filter.time.from)} – ${format.dateTime(filter.time.to)}`,
      clear: { time: undefined },
    },
  ].filter((narrowing) => typeof narrowing === 'object');
  const filtered = narrowedTo.length > 0 || filter.text.trim() !== '';

  return (
    <div>
      <div className="flex flex-wrap items-center gap-2 border-b px-3 py-2">
        <FilterBox
          label={t('filter')}
          value={filter.text}
          onChange={(text) => onFilter({ text })}
          className="min-w-32 flex-1 sm:max-w-64"
        />
        {narrowedTo.map(({ name, clear }) => (
          <Button key={name} size="sm" aria-label={t('clear', { name })} onClick={() => onFilter(clear)}>
            {name}
            <X />
          </Button>
        ))}
        <output className="mr-auto text-xs text-muted tabular-nums empty:-ml-2">
          {filtered && !view.stale && t('filtered', { shown: tree.hits, total: hits.length })}
        </output>
        <Segmented
          label={t('grouping')}
          value={grouping}
          onChange={setGrouping}
          options={[
            { value: 'host', label: t('byHost') },
            { value: 'path', label: t('byPath') },
            { value: 'none', label: t('flat') },
          ]}
        />
        <select
          aria-label={t('order')}
          value={order}
          onChange={(event) => {
            setOrder(event.target.value as Order);
            onSort();
          }}
          className="control h-7 w-auto text-xs"
        >
          {ORDERS.map((value) => (
            <option key={value} value={value}>
              {t(value)}
            </option>
          ))}
        </select>
        <div className="flex gap-1">
          <IconButton
            size="sm"
            icon={tree.folded ? ChevronsUpDown : ChevronsDownUp}
            label={t(tree.folded ? 'unfoldAll' : 'foldAll')}
            onClick={() => {
              tree.foldAll(!tree.folded);
              index.catchUp(running);
            }}
          />
          <IconButton
            size="sm"
            icon={ChartColumn}
            label={t('charts')}
            aria-pressed={charts}
            onClick={() => setCharts(!charts)}
          />
        </div>
      </div>
      <div className="flex flex-col-reverse lg:flex-row">
        <div className="min-w-0 flex-1">
          {view.rows.length > 0 ? (
            <ResultList
              view={view}
              actionsOf={actionsOf}
              onUse={() => setOrder(order)}
              onToggle={(row) => {
                tree.toggle(row);
                index.catchUp(running);
              }}
            />
          ) : (
            filtered &&
            !view.stale && (
              <Empty icon={ListFilter}>
                {hits.length < search.hitCount ? t('noneOfFirst', { count: hits.length }) : t('noneLeft')}
              </Empty>
            )
          )}
        </div>
        {charts && <ResultCharts search={search} times={view.times} filter={filter} onFilter={onFilter} />}
      </div>
      {view.rows.length === MAX_ROWS && (
        <Notice tone="warn" className="m-3">
          {t('tooManyRows', { rows: MAX_ROWS })}
        </Notice>
      )}
    </div>
  );
}
