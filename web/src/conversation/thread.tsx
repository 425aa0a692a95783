import { ArrowDown } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { useStickToBottom } from 'use-stick-to-bottom';
import { Contained } from '../app/contained';
import { FilePreview } from '../turn/investigations';
import type { FileTarget } from '../turn/search-view';
import type { Turn } from '../turn/turn';
import { TurnView } from '../turn/turn-view';
import { IconButton } from '../ui/button';
import type { Address } from './address';
import { useStrings } from './strings';

const TOP_MARGIN = 20;

/** The turns of a conversation. It follows new output only while the reader is at the bottom. */
export function Thread({ turns, sessionId, turnId }: { turns: Turn[] } & Address): ReactNode {
  const t = useStrings();
  const [previewed, setPreviewed] = useState<FileTarget>();
  const last = turns.at(-1);
  const addressed = turns.find((turn) => turn.turnId === turnId && turnId) ?? last;
  const { scrollRef, contentRef, isAtBottom, scrollToBottom, stopScroll } = useStickToBottom({
    initial: addressed === last && 'instant',
    resize: 'instant',
    // A search is read from its top, so following ends there: its rows then stay still while it grows.
    targetScrollTop: (bottom, { contentElement }) => {
      const latest = contentElement.lastElementChild as HTMLElement | null;
      return latest?.querySelector('section') ? Math.min(bottom, latest.offsetTop - TOP_MARGIN) : bottom;
    },
  });

  const shown = useRef<Turn>(undefined);
  useEffect(() => {
    if (addressed === shown.current) return;
    shown.current = addressed;
    addressed?.replay();
    // The keyboard goes along when a turn was started from an earlier one.
    const latest = contentRef.current?.lastElementChild as HTMLElement | null;
    if (addressed === last && document.activeElement?.closest('article')) latest?.focus({ preventScroll: true });
    if (addressed === last) return void scrollToBottom('instant');
    stopScroll();
    document.getElementById(`turn-${addressed?.turnId}`)?.scrollIntoView();
  }, [addressed, last, contentRef, scrollToBottom, stopScroll]);

  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <div ref={scrollRef} className="relative flex-1 overflow-y-auto md:[scrollbar-gutter:stable_both-edges]">
        <div ref={contentRef} className="mx-auto flex max-w-6xl flex-col gap-8 px-3 pt-5 pb-4 md:px-6">
          {turns.map((turn) => (
            <TurnView key={turn.key} turn={turn} sessionId={sessionId} last={turn === last} openFile={setPreviewed} />
          ))}
        </div>
      </div>
      <div className="pointer-events-none absolute inset-x-0 bottom-0 h-4 bg-linear-to-t from-surface" />
      {!isAtBottom && (
        <IconButton
          variant="secondary"
          icon={ArrowDown}
          label={t('latest')}
          onClick={() => void scrollToBottom('instant')}
          className="absolute bottom-3 left-1/2 -translate-x-1/2 rounded-full! shadow-float"
        />
      )}
      <Contained waiting={null}>
        {previewed && <FilePreview target={previewed} onClose={() => setPreviewed(undefined)} />}
      </Contained>
    </div>
  );
}
