import type { FoundLine } from '@fleetfind/client';
import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown } from 'lucide-react';
import { useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { useFormat } from '../i18n/format';
import { baseNameOf } from '../results/result-tree';
import { Button } from '../ui/button';
import { Highlighted } from '../ui/highlighted';
import { HostName } from '../ui/host-name';
import { visibleText } from '../ui/visible-text';
import { useStrings } from './strings';

const ROW_HEIGHT = 26;
const HOST_CHARACTERS = 28;

interface TimelineListProps {
  lines: readonly FoundLine[];
  /** Keeps the newest line in view for as long as the reader is at the bottom. */
  following: boolean;
  hostNames: readonly string[];
  onOpen: (line: FoundLine) => void;
}

export function TimelineList({ lines, following, hostNames, onOpen }: TimelineListProps): ReactNode {
  const t = useStrings();
  const format = useFormat();
  const scroller = useRef<HTMLElement>(null);
  const [atBottom, setAtBottom] = useState(true);
  // oxlint-disable-next-line react/incompatible-library -- it concerns the React Compiler, which is not used
  const rows = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 12,
  });
  const height = rows.getTotalSize();
  const scrolledTo = useRef(0);
  const longestHost = hostNames.reduce((most, { length }) => Math.max(most, length), 0);
  useLayoutEffect(() => {
    if (following && atBottom) scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  }, [following, atBottom, lines, height]);

  return (
    <div className="relative border-t">
      <section
        ref={scroller}
        aria-label={t('timeline')}
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
          // Rows that arrive or turn out taller also leave a gap below, but only the reader scrolls up.
          if (scrollHeight - scrollTop - clientHeight < ROW_HEIGHT) setAtBottom(true);
          else if (scrollTop < scrolledTo.current) setAtBottom(false);
          scrolledTo.current = scrollTop;
        }}
        className="max-h-96 overflow-y-auto"
      >
        <div className="relative" style={{ height }}>
          {rows.getVirtualItems().map(({ index, start }) => {
            const line = lines[index];
            if (!line) return null;
            const { host, file, match, time } = line;
            // Line 0: a followed file whose lines are still being counted.
            const number = match.line ? `:${match.line}` : '';
            const [day, clock] = time === undefined ? [] : format.exactTime(time).split(' ');
            return (
              <button
                key={index}
                ref={rows.measureElement}
                data-index={index}
                type="button"
                title={`${host}:${file}${number}`}
                onClick={() => onOpen(line)}
                style={{ transform: `translateY(${start}px)` }}
                className="absolute inset-x-0 top-0 flex gap-x-3 px-4 py-0.75 text-left text-xs/5 hover:bg-hover max-sm:flex-wrap"
              >
                {clock && (
                  <time dateTime={match.time} className="shrink-0 text-muted tabular-nums">
                    <span className="max-lg:hidden">{day} </span>
                    {clock}
                  </time>
                )}
                <span
                  className="flex h-5 shrink-0"
                  style={{ width: `${Math.min(longestHost, HOST_CHARACTERS) + 3}ch` }}
                >
                  <HostName host={host} />
                </span>
                <span className="w-28 shrink-0 truncate lg:w-40 text-muted max-sm:flex-1">
                  {visibleText(baseNameOf(file)) + number}
                </span>
                <span className="line-clamp-3 min-w-0 flex-1 font-mono whitespace-pre-wrap wrap-anywhere max-sm:basis-full">
                  <Highlighted text={visibleText(match.text)} ranges={match.ranges} />
                </span>
              </button>
            );
          })}
        </div>
      </section>
      {following && !atBottom && (
        <Button size="sm" icon={ArrowDown} onClick={() => setAtBottom(true)} className="absolute right-4 bottom-3">
          {t('toNewest')}
        </Button>
      )}
    </div>
  );
}
