import { clsx } from 'clsx';
import { ChevronsDown, ChevronsUp } from 'lucide-react';
import { useLayoutEffect, useRef, type ReactNode } from 'react';
import type { FileTarget } from '../turn/search-view';
import { Button } from '../ui/button';
import { Highlighted } from '../ui/highlighted';
import { Empty, ErrorNotice, Loading } from '../ui/notice';
import { visibleText } from '../ui/visible-text';
import { useStrings } from './strings';
import { useFileWindow, type Direction, type Position } from './use-file-window';

const rowOf = (list: HTMLElement | null, line: number): HTMLElement | null | undefined =>
  list?.querySelector(`[data-line="${line}"]`);

export function FileLines({ target, start }: { target: FileTarget; start?: Position }): ReactNode {
  const t = useStrings();
  const { shown, error, retry, extend } = useFileWindow(target, start ?? { line: 1 });
  const list = useRef<HTMLElement>(null);
  const anchor = useRef<{ line: number; top: number }>(undefined);

  useLayoutEffect(() => {
    if (!anchor.current) {
      rowOf(list.current, start?.line ?? 1)?.scrollIntoView({ block: 'center' });
      list.current?.focus({ preventScroll: true });
      return;
    }
    // The line at the old edge stays where the reader last saw it.
    const { line, top } = anchor.current;
    list.current?.scrollBy(0, (rowOf(list.current, line)?.getBoundingClientRect().top ?? top) - top);
    list.current?.focus({ preventScroll: true });
  }, [shown, start]);

  if (!shown) return <div className="p-4">{error ? <ErrorNotice error={error} onRetry={retry} /> : <Loading />}</div>;
  const [first, last] = [shown.lines[0]?.line, shown.lines.at(-1)?.line];
  if (first === undefined || last === undefined) {
    if (shown.binary) return <Empty>{t('binaryFile')}</Empty>;
    return <Empty>{shown.size && start ? t('pastEnd', { line: start.line }) : t('emptyFile')}</Empty>;
  }

  const matches = new Map(target.matches?.map((match) => [match.line, match]));
  const more = (direction: Direction, line: number): ReactNode => (
    <div className="flex justify-center p-2 font-sans">
      <Button
        size="sm"
        icon={direction === 'earlier' ? ChevronsUp : ChevronsDown}
        aria-busy={extend.busy}
        onClick={() => {
          if (extend.busy) return;
          anchor.current = { line, top: rowOf(list.current, line)?.getBoundingClientRect().top ?? 0 };
          extend.run(direction);
        }}
      >
        {t(direction === 'earlier' ? 'earlierLines' : 'laterLines')}
      </Button>
    </div>
  );

  return (
    <>
      <section
        ref={list}
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard must be able to scroll it
        tabIndex={0}
        aria-label={t('fileLines')}
        className="relative min-h-0 flex-1 overflow-y-auto py-1 font-mono text-xs/5 outline-none [overflow-anchor:none]"
      >
        {first > 1 && more('earlier', first)}
        {shown.lines.map(({ line, text, cut }) => {
          const match = matches.get(line);
          return (
            <div
              key={line}
              data-line={line}
              aria-current={line === start?.line || undefined}
              className={clsx('flex gap-3 px-3', line === start?.line && 'bg-accent-soft')}
            >
              <span className="shrink-0 text-right text-muted select-none" style={{ width: `${`${last}`.length}ch` }}>
                {line}
              </span>
              <span className="min-w-0 whitespace-pre-wrap wrap-anywhere">
                {/* The ranges fit only the text that was matched: the line may have been cut, or changed since. */}
                <Highlighted text={visibleText(text)} ranges={match?.text === text ? match.ranges : []} />
                {cut && (
                  <span title={t('lineCut')} className="text-muted select-none">
                    {' […]'}
                  </span>
                )}
              </span>
            </div>
          );
        })}
        {shown.atEnd ? (
          <p className="p-2 text-center font-sans text-muted">
            {start && start.line > last ? t('pastEnd', { line: start.line }) : t('endOfFile')}
          </p>
        ) : (
          more('later', last)
        )}
      </section>
      <ErrorNotice error={extend.error} />
    </>
  );
}
