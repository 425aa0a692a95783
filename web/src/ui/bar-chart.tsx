import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { useFormat } from '../i18n/format';

export interface Bar {
  key: string;
  label: string;
  value: number;
}

interface BarChartProps {
  label: string;
  bars: readonly Bar[];
  /** `rows` ranks named things; `columns` is a histogram, labelled at its ends. */
  layout: 'rows' | 'columns';
  /** Where the last column ends, if its label says only where it begins. */
  endLabel?: string;
  formatValue?: (value: number) => string;
  /** The key of the chosen bar. */
  selected?: string;
  /** Makes each bar a button. */
  onSelect?: (bar: Bar) => void;
  className?: string;
}

export function BarChart({
  label,
  bars,
  layout,
  endLabel = bars.at(-1)?.label,
  formatValue,
  selected,
  onSelect,
  className,
}: BarChartProps): ReactNode {
  const format = useFormat();
  const show = formatValue ?? format.count;
  const highest = bars.reduce((most, { value }) => Math.max(most, value), 0) || 1;

  const draw = (bar: Bar): ReactNode => {
    const name = `${bar.label}: ${show(bar.value)}`;
    const share = bar.value ? `max(2px, ${(bar.value / highest) * 100}%)` : 0;
    const fill = clsx(
      'block',
      bar.key === selected ? 'bg-accent' : 'bg-bar',
      selected && bar.key !== selected && 'opacity-40',
    );
    const shape =
      layout === 'rows'
        ? 'col-span-3 grid h-6 grid-cols-subgrid items-center rounded px-1 text-left text-xs hover:bg-hover'
        : 'flex min-w-0 flex-1 items-end rounded-t-xs hover:bg-hover';
    const inside =
      layout === 'rows' ? (
        <>
          <span className="truncate">{bar.label}</span>{' '}
          <span className={clsx(fill, 'h-2 rounded-xs')} style={{ width: share }} />
          <span className="text-right text-muted tabular-nums">{show(bar.value)}</span>
        </>
      ) : (
        <span className={clsx(fill, 'w-full rounded-t-xs')} style={{ height: share }} />
      );
    if (!onSelect || (layout === 'columns' && !bar.value)) {
      return (
        <div key={bar.key} title={name} className={shape}>
          {layout === 'columns' && bar.value > 0 && <span className="sr-only">{name}</span>}
          {inside}
        </div>
      );
    }
    return (
      <button
        key={bar.key}
        type="button"
        title={name}
        aria-label={name}
        aria-pressed={bar.key === selected}
        onClick={() => onSelect(bar)}
        className={shape}
      >
        {inside}
      </button>
    );
  };

  return (
    <figure aria-label={label} className={clsx('relative flex min-w-0 flex-col', className)}>
      {layout === 'rows' ? (
        <div className="grid grid-cols-[fit-content(45%)_1fr_auto] gap-x-3">{bars.map(draw)}</div>
      ) : (
        <>
          <div className="flex min-h-16 flex-1 gap-0.5 border-b border-line-strong">{bars.map(draw)}</div>
          <div aria-hidden className="mt-1 flex justify-between gap-2 text-[11px] text-muted">
            <span>{bars[0]?.label}</span>
            {endLabel !== bars[0]?.label && <span>{endLabel}</span>}
          </div>
        </>
      )}
    </figure>
  );
}
