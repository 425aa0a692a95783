import { useVirtualizer } from '@tanstack/react-virtual';
import { clsx } from 'clsx';
import { useId, useLayoutEffect, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import type { ResultView } from './result-index';
import { ResultRow, ROW_HEIGHT } from './result-row';
import { placeOf, type Row } from './result-tree';
import { useStrings } from './strings';
import type { RowActions } from './use-row-actions';

const PAGE = 12;
/** The virtualizer measures all of its items whenever their count changes. So each is several rows. */
const BLOCK = 4;
const blockHeight = (): number => BLOCK * ROW_HEIGHT;

interface ResultListProps {
  view: ResultView;
  actionsOf: (row: Row) => RowActions;
  onToggle: (row: Row) => void;
  /** The reader has begun to use the list. */
  onUse: () => void;
}

export function ResultList({ view: { tree, rows, stale }, actionsOf, onToggle, onUse }: ResultListProps): ReactNode {
  const t = useStrings();
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [chosen, setChosen] = useState<Row>();
  const at = useMemo(() => (chosen ? placeOf(chosen, rows) : -1), [rows, chosen]);
  const active = rows[at];
  // oxlint-disable-next-line react/incompatible-library -- it concerns the React Compiler, which is not used
  const virtualizer = useVirtualizer({
    // In large steps, so that it seldom changes.
    count: 2 ** Math.ceil(Math.log2(Math.ceil(rows.length / BLOCK))),
    getScrollElement: () => scroller.current,
    estimateSize: blockHeight,
    overscan: 1,
    useFlushSync: false,
  });

  // Hits arrive in groups above the visible ones too. Scrolling by as much keeps what is being read in its place.
  // So it does when the list is made again unasked: for a search's last hits, or for all those of an older turn.
  const shown = useRef({ tree, rows, at });
  useLayoutEffect(() => {
    const [before, element] = [shown.current, scroller.current];
    shown.current = { tree, rows, at };
    if (before.tree.folds !== tree.folds) {
      setChosen(undefined);
      element?.scrollTo(0, 0);
      return;
    }
    if (!element?.scrollTop || before.rows === rows) return;
    const top = Math.floor(element.scrollTop / ROW_HEIGHT);
    const chosenInSight = before.at >= top && before.at * ROW_HEIGHT < element.scrollTop + element.clientHeight;
    const from = before.tree !== tree && chosenInSight ? before.at : top;
    const anchor = before.rows[from];
    const movedTo = anchor ? placeOf(anchor, rows) : -1;
    if (movedTo !== -1 && movedTo !== from) {
      element.scrollTop += (movedTo - from) * ROW_HEIGHT;
      // The scroll event would come only after a frame with the wrong rows.
      element.dispatchEvent(new Event('scroll'));
    }
  }, [tree, rows, at]);

  const moveTo = (index: number): void => {
    const within = Math.max(0, Math.min(index, rows.length - 1));
    setChosen(rows[within]);
    const [element, top] = [scroller.current, within * ROW_HEIGHT];
    element?.scrollTo(0, Math.min(top, Math.max(element.scrollTop, top + ROW_HEIGHT - element.clientHeight)));
  };
  const activate = (row: Row): void => {
    const { preview, openDirectory } = actionsOf(row);
    if (row.kind !== 'file' && row.kind !== 'line') onToggle(row);
    else (row.hit.kind === 'directory' ? openDirectory : preview)?.();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.target !== event.currentTarget || event.ctrlKey || event.metaKey || event.altKey) return;
    const open = active && tree.isOpen(active);
    const commands: Record<string, (() => void) | undefined> = {
      ArrowDown: () => moveTo(at + 1),
      ArrowUp: () => moveTo(at - 1),
      PageDown: () => moveTo(at + PAGE),
      PageUp: () => moveTo(at - PAGE),
      Home: () => moveTo(0),
      End: () => moveTo(rows.length - 1),
      ...(active && {
        ArrowRight: () => (open === false ? onToggle(active) : moveTo(open ? at + 1 : at)),
        ArrowLeft: () => (open ? onToggle(active) : moveTo(active.parent ? rows.indexOf(active.parent) : at)),
        Enter: () => activate(active),
        c: actionsOf(active).copyPath,
        o: actionsOf(active).openDirectory,
      }),
    };
    const command = commands[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!command) return;
    event.preventDefault();
    command();
  };

  const drawn = virtualizer
    .getVirtualItems()
    .flatMap((block) => Array.from({ length: BLOCK }, (_, within) => block.index * BLOCK + within))
    .filter((index) => index < rows.length);
  return (
    <div
      ref={scroller}
      role="tree"
      tabIndex={0}
      aria-label={t('results')}
      aria-describedby={`${id}-keys`}
      aria-busy={stale}
      aria-activedescendant={drawn.includes(at) ? `${id}-${at}` : undefined}
      className={clsx(
        '@container max-h-[max(18rem,100dvh-32rem)] min-w-0 overflow-y-auto transition-opacity delay-200 [overflow-anchor:none]',
        stale && 'opacity-50',
      )}
      onKeyDown={onKeyDown}
      onFocus={onUse}
      onScroll={onUse}
    >
      <span id={`${id}-keys`} hidden>
        {t('keys')}
      </span>
      <div className="relative" style={{ height: rows.length * ROW_HEIGHT }}>
        {drawn.map((index) => {
          const row = rows[index] as Row;
          const choose = (then: (row: Row) => void) => (): void => {
            setChosen(row);
            then(row);
          };
          return (
            <ResultRow
              key={row.serial}
              id={`${id}-${index}`}
              row={row}
              tree={tree}
              top={index * ROW_HEIGHT}
              active={row === active}
              actions={actionsOf(row)}
              onActivate={choose(activate)}
              onToggle={choose(onToggle)}
            />
          );
        })}
      </div>
    </div>
  );
}
