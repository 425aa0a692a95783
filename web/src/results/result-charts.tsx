import { byText, type SearchState, type TimeBar } from '@fleetfind/client';
import type { ReactNode } from 'react';
import { useFormat } from '../i18n/format';
import { BarChart } from '../ui/bar-chart';
import type { Filter } from './arrange';
import { useStrings } from './strings';

const HOST_BARS = 8;

interface ResultChartsProps {
  search: SearchState;
  times: TimeBar[];
  filter: Filter;
  onFilter: (change: Partial<Filter>) => void;
}

export function ResultCharts({ search, times, filter, onFilter }: ResultChartsProps): ReactNode {
  const t = useStrings();
  const format = useFormat();
  const last = times.at(-1);
  const hosts = [...search.hitsByHost]
    .sort(([a, aHits], [b, bHits]) => bHits - aHits || byText(a, b))
    .slice(0, HOST_BARS)
    .map(([host, value]) => ({ key: host, label: host, value }));
  const others = search.hitsByHost.size - hosts.length;
  return (
    <div className="flex shrink-0 flex-col gap-4 p-3 text-xs max-lg:border-b lg:w-64 lg:border-l">
      <div>
        <p className="mb-1 px-1 font-medium text-muted">{t('hitsByHost')}</p>
        <BarChart
          label={t('hitsByHost')}
          layout="rows"
          bars={hosts}
          selected={filter.host}
          onSelect={({ key }) => onFilter({ host: key === filter.host ? undefined : key })}
        />
        {others > 0 && <p className="mt-1 px-1 text-muted">{t('otherHosts', { count: others })}</p>}
      </div>
      <div className="px-1">
        <p className="mb-2 font-medium text-muted">{t('hitsByTime')}</p>
        <BarChart
          label={t('hitsByTime')}
          layout="columns"
          bars={times}
          endLabel={last && format.dateTime(last.to - 1)}
          selected={filter.time && String(filter.time.from)}
          onSelect={(bar) =>
            onFilter({ time: times.find(({ key, from }) => key === bar.key && from !== filter.time?.from) })
          }
        />
      </div>
    </div>
  );
}
