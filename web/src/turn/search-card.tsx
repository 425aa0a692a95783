import { coverageOf, KEPT } from '@fleetfind/client';
import type { Query } from '@fleetfind/contracts';
import { ListChecks, SearchX, SlidersHorizontal, Sparkles, TriangleAlert } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Contained } from '../app/contained';
import { CoveragePanel } from '../coverage/coverage-panel';
import { ExportButton } from '../investigate/export-button';
import { SaveSearchButton } from '../investigate/save-search-button';
import { CommandLine } from '../query/command-line';
import { withMore } from '../query/derived-queries';
import { EditableQuery } from '../query/editable-query';
import type { Filter } from '../results/arrange';
import { Results } from '../results/results';
import { Button } from '../ui/button';
import { Empty, Notice } from '../ui/notice';
import { Segmented } from '../ui/segmented';
import { CompareView, DiskUsageView, TimelineView } from './investigations';
import type { SearchViewProps } from './search-view';
import { useStrings } from './strings';

const PLANNER_ICONS = { rules: ListChecks, model: Sparkles, user: SlidersHorizontal };

type View = 'files' | 'timeline' | 'compare';

/** The one that answers the question best comes first. */
function viewsOf({ hash, follow, content }: Query): [View, ...View[]] {
  if (hash) return ['compare', 'files'];
  if (!follow && (!content || content.absent)) return ['files'];
  return follow || content?.since || content?.until ? ['timeline', 'files'] : ['files', 'timeline'];
}

interface SearchCardProps extends SearchViewProps {
  /** The turn says that a limit cut this search, which its hosts may not know. */
  cut?: boolean;
  /** The search has ended, and its hits are being read again. */
  loading: boolean;
  /** An older turn has only its first hits. Filtering, sorting or merging those alone would mislead. */
  loadAll: () => void;
}

export function SearchCard({ cut, loading, loadAll, ...props }: SearchCardProps): ReactNode {
  const t = useStrings();
  const { search, run } = props;
  const { query, hits, hitCount, hostNames, hostEnds } = search;
  // A model may go on talking, or search again, after this search has ended.
  const running = props.running && hostEnds.size < hostNames.length;
  const viewProps = { ...props, running: loading || (query.sort ? props.running : running) };
  const views = viewsOf(query);
  const [view, setView] = useState(views[0]);
  const [filter, setFilter] = useState<Filter>({ text: '' });
  const narrow = (change: Partial<Filter>): void => {
    setFilter((earlier) => ({ ...earlier, ...change }));
    loadAll();
  };
  const coverage = coverageOf(search);
  const truncated = cut || [...hostEnds.values()].some((end) => end.truncated || end.state === 'truncated');
  const more = truncated && !running ? withMore(search) : undefined;
  const uncovered = coverage.gaps.length + coverage.waiting.length;
  const PlannerIcon = PLANNER_ICONS[search.planner];
  const found = hits.length > 0 || search.totals.size > 0 || search.lines.length > 0;

  return (
    <section aria-label={t('search')} className="card divide-y overflow-hidden">
      <header className="flex flex-col gap-1.5 px-3 pt-3 pb-2">
        <div className="flex items-start gap-2">
          <span
            title={t('planner', { planner: search.planner })}
            className="grid size-6 shrink-0 place-items-center rounded-md bg-accent-soft text-accent max-sm:hidden"
          >
            <PlannerIcon aria-label={t('planner', { planner: search.planner })} className="size-3.5" />
          </span>
          <EditableQuery query={query} run={run} />
          <div className="flex h-6 shrink-0 items-center">
            <SaveSearchButton {...viewProps} />
            <ExportButton {...viewProps} />
          </div>
        </div>
        <CommandLine search={search} />
      </header>
      <CoveragePanel
        search={search}
        coverage={coverage}
        running={running}
        selectedHost={filter.host}
        onSelectHost={view === 'files' && !query.totals ? (host) => narrow({ host }) : undefined}
        onRetry={(hosts) => run({ ...query, hosts })}
      />
      {found && views.length > 1 && (
        <div className="bg-sunken/50 px-3 py-1.5">
          <Segmented
            label={t('views')}
            value={view}
            onChange={(next) => {
              setView(next);
              loadAll();
            }}
            options={views.map((value) => ({ value, label: t(value) }))}
          />
        </div>
      )}
      {(found || (query.follow && running)) && (
        <div>
          <Contained key={view}>
            {query.totals ? (
              <DiskUsageView {...viewProps} />
            ) : view === 'files' ? (
              <Results {...viewProps} filter={filter} onFilter={narrow} onSort={loadAll} />
            ) : view === 'compare' ? (
              <CompareView {...viewProps} />
            ) : (
              <TimelineView {...viewProps} />
            )}
          </Contained>
        </div>
      )}
      {!found && !viewProps.running && !truncated && !coverage.withHits.length && (
        <Empty icon={uncovered ? TriangleAlert : SearchX}>
          {!uncovered
            ? t('noMatches')
            : coverage.empty.length
              ? t('noMatchesSoFar', { count: uncovered })
              : t('nothingSearched')}
        </Empty>
      )}
      {hits.length === KEPT.hits && hitCount > KEPT.hits && (
        <Notice tone="warn" className="rounded-none">
          {t('notKept', { count: hits.length })}
        </Notice>
      )}
      {truncated && (
        <Notice
          tone="accent"
          className="rounded-none"
          action={
            more && (
              <Button size="sm" onClick={() => run(more)}>
                {t('showMore')}
              </Button>
            )
          }
        >
          {t('truncated')}
        </Notice>
      )}
    </section>
  );
}
