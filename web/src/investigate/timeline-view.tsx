import { inTimeOrder, timeBars, type FoundLine, type TimeBar } from '@fleetfind/client';
import { X } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { useFormat } from '../i18n/format';
import type { SearchViewProps } from '../turn/search-view';
import { BarChart } from '../ui/bar-chart';
import { Button } from '../ui/button';
import { Empty } from '../ui/notice';
import { useStrings } from './strings';
import { TimelineList } from './timeline-list';
import { useThrottled } from './use-throttled';

export function TimelineView({ search: newest, running, openFile }: SearchViewProps): ReactNode {
  const t = useStrings();
  const format = useFormat();
  const search = useThrottled(newest, newest.lines.length);
  const { follow = false, content } = search.query;
  const [period, setPeriod] = useState<TimeBar>();

  const { lines, bars, untimed, dropped, cut } = useMemo(() => {
    // Followed lines stay as they came, so that nothing moves under the reader.
    const lines = follow ? [...search.lines] : inTimeOrder(search.lines);
    const times = lines.flatMap(({ time }) => time ?? []);
    const dropped = search.lineCount > lines.length;
    const cut = !follow && search.hits.some(({ moreMatches }) => moreMatches);
    return { cut, lines, bars: timeBars(times, format.exactTime), untimed: lines.length - times.length, dropped };
  }, [search, follow, format]);
  const shown = useMemo(
    () => (period ? lines.filter(({ time = NaN }) => time >= period.from && time < period.to) : lines),
    [lines, period],
  );
  if (!lines.length) return <Empty>{t(running ? 'waitingForLines' : 'noLines')}</Empty>;

  const open = ({ match, ...file }: FoundLine): void => {
    const matches = lines
      .filter((line) => line.host === file.host && line.file === file.file && line.fileBytes === file.fileBytes)
      .map((line) => line.match);
    openFile({ ...file, match, matches, encoding: content?.encoding });
  };
  const lastBar = bars.at(-1);
  const notes = [
    cut && t('linesCut'),
    dropped && t(follow ? 'newestKept' : 'firstKept', { count: lines.length }),
    untimed > 0 && bars.length > 0 && !follow && t('untimed', { count: untimed }),
  ];

  return (
    <div>
      {lastBar && (
        <BarChart
          label={t('histogram')}
          layout="columns"
          bars={bars}
          endLabel={format.exactTime(lastBar.to - 1)}
          selected={period?.key}
          onSelect={({ key }) => setPeriod(key === period?.key ? undefined : bars.find((bar) => bar.key === key))}
          className="px-4 pt-3"
        />
      )}
      <div className="flex min-h-9 flex-wrap items-center gap-x-2 px-4 text-xs text-muted">
        <span className="font-medium text-ink">
          {t('lineCount', { count: period ? shown.length : search.lineCount })}
        </span>
        {notes.filter(Boolean).join(' ')}
        {period && (
          <Button size="sm" variant="ghost" icon={X} onClick={() => setPeriod(undefined)}>
            {t('wholePeriod')}
          </Button>
        )}
      </div>
      <TimelineList
        key={period?.key}
        lines={shown}
        following={follow && !period}
        hostNames={search.hostNames}
        onOpen={open}
      />
    </div>
  );
}
