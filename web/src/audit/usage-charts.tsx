import type { Percentiles, Usage, UsageFigures } from '@fleetfind/contracts';
import type { ReactNode } from 'react';
import { useFormat } from '../i18n/format';
import { BarChart, type Bar } from '../ui/bar-chart';
import { Empty } from '../ui/notice';
import { useStrings } from './strings';

interface ChartProps {
  title: string;
  note?: string;
  layout: 'rows' | 'columns';
  bars: Bar[];
  formatValue?: (value: number) => string;
}

function Chart({ title, note, layout, bars, formatValue }: ChartProps): ReactNode {
  const t = useStrings();
  const format = useFormat();
  const highest = Math.max(0, ...bars.map(({ value }) => value));
  const scale = layout === 'columns' && highest > 0 && t('highest', { value: (formatValue ?? format.count)(highest) });
  return (
    <div className="card flex min-w-0 flex-col gap-3 p-4">
      <div>
        <h2 className="text-sm font-semibold">{title}</h2>
        <p className="text-xs text-muted tabular-nums">{[scale, note].filter(Boolean).join(' · ')}</p>
      </div>
      {highest ? (
        <BarChart
          label={title}
          layout={layout}
          bars={bars}
          formatValue={formatValue}
          className={layout === 'columns' ? 'h-32' : undefined}
        />
      ) : (
        <Empty>{t('nothingYet')}</Empty>
      )}
    </div>
  );
}

export function UsageCharts({ usage: { total, days, outcomes, users } }: { usage: Usage }): ReactNode {
  const t = useStrings();
  const format = useFormat();
  const byDay = (value: (day: UsageFigures) => number): Pick<ChartProps, 'layout' | 'bars'> => ({
    layout: 'columns',
    bars: days.map((day) => ({ key: day.date, label: day.date, value: value(day) })),
  });
  const timing = (of: (figures: UsageFigures) => Percentiles | undefined): Omit<ChartProps, 'title'> => {
    const overall = of(total);
    const note = overall && t('slowest', { value: format.duration(overall.p95) });
    return { ...byDay((day) => of(day)?.median ?? 0), formatValue: format.duration, note };
  };
  const outcomeBars = Object.entries(outcomes)
    .map(([outcome, value]) => ({ key: outcome, label: t('outcome', { outcome }), value }))
    .sort((a, b) => b.value - a.value);
  const userBars = users.map(({ name, searches }) => ({ key: name, label: name, value: searches }));
  return (
    <div className="grid gap-3 lg:grid-cols-2">
      <Chart title={t('searchesByDay')} {...byDay(({ searches }) => searches)} />
      <Chart title={t('usedByDay')} {...byDay(({ opened, copied }) => opened + copied)} />
      <Chart title={t('durationByDay')} {...timing(({ durationMs }) => durationMs)} />
      <Chart title={t('firstHitByDay')} {...timing(({ firstHitMs }) => firstHitMs)} />
      <Chart title={t('outcomes')} layout="rows" bars={outcomeBars} />
      <Chart title={t('users')} layout="rows" bars={userBars} />
    </div>
  );
}
