import type { TurnPart } from '@fleetfind/client';
import type { ErrorEvent, Outcome, Query } from '@fleetfind/contracts';
import { clsx } from 'clsx';
import { Link2, Loader, RotateCw } from 'lucide-react';
import { memo, useCallback, useSyncExternalStore, type ReactNode } from 'react';
import { Contained } from '../app/contained';
import { lazyPart } from '../app/lazy-part';
import { conversationUrl } from '../conversation/address';
import { ask, regenerate } from '../conversation/conversation';
import { useFormat } from '../i18n/format';
import { QueryChips } from '../query/query-chips';
import { Badge, type Tone } from '../ui/badge';
import { Button } from '../ui/button';
import { useCopy } from '../ui/copy';
import { ErrorNotice, Notice } from '../ui/notice';
import { hitsIn } from './abridging';
import { ConnectionNotice } from './connection-notice';
import { SearchCard } from './search-card';
import type { FileTarget } from './search-view';
import { useStrings } from './strings';
import type { Turn } from './turn';
import { useTurnActions } from './use-turn-actions';

const Markdown = lazyPart('Markdown', () => import('./markdown'));

const OUTCOME_TONES: Record<Outcome, Tone> = {
  complete: 'good',
  answered: 'neutral',
  partial: 'warn',
  cancelled: 'neutral',
  declined: 'neutral',
  failed: 'bad',
};

const TEXT_LOOKS = { opening: 'text-muted', summary: 'px-1 text-sm', model: '' };

const isUnfinished = ({ code }: ErrorEvent): boolean => code.startsWith('model-');

function Text({ source, text }: Extract<TurnPart, { kind: 'text' }>): ReactNode {
  const plain = <p className={clsx('wrap-anywhere whitespace-pre-wrap', TEXT_LOOKS[source])}>{text.trim()}</p>;
  if (source !== 'model') return plain;
  return (
    <Contained waiting={plain} instead={plain}>
      <Markdown text={text} />
    </Contained>
  );
}

interface TurnViewProps {
  turn: Turn;
  sessionId?: string;
  last: boolean;
  openFile: (target: FileTarget) => void;
}

export const TurnView = memo(function TurnView({ turn, sessionId, last, openFile }: TurnViewProps): ReactNode {
  const t = useStrings();
  const format = useFormat();
  const copy = useCopy();
  const snapshot = useSyncExternalStore(turn.store.subscribe, turn.store.snapshot);
  const { turnId = '', state, phase, connection, replayable, abridged } = snapshot;
  const { done, searches } = state;
  const { message, query } = turn.asked;
  const run = useCallback((next: Query) => ask({ query: next }, turn), [turn]);
  useTurnActions(turn, snapshot, openFile);

  const refusal = connection?.state === 'refused' ? connection.error : undefined;
  // What went wrong comes before the summary, which follows from it.
  const closing = state.parts.at(-1);
  const summary = closing?.kind === 'text' && closing.source === 'summary' ? closing : undefined;
  // The outcome tells of the hosts alone, but a model that failed may have left searches undone.
  const outcome = done?.outcome === 'complete' && state.errors.some(isUnfinished) ? 'partial' : done?.outcome;
  const counts = { shown: hitsIn(state), total: done?.total ?? 0 };
  const loadAll = replayable && (
    <Button size="sm" disabled={phase === 'replaying'} onClick={() => turn.replay()}>
      {t('loadAll')}
    </Button>
  );
  return (
    <article
      id={`turn-${turnId}`}
      aria-label={message ?? t('search')}
      data-phase={phase}
      tabIndex={-1}
      className="flex scroll-mt-5 flex-col gap-3 outline-none"
    >
      {message && (
        <h2 className="max-w-[85%] self-end rounded-2xl rounded-br-md bg-accent-soft px-3.5 py-2 wrap-anywhere whitespace-pre-wrap">
          {message}
        </h2>
      )}
      {query && !searches.length && <QueryChips query={query} />}
      {state.parts.map((part, at) => {
        if (part === summary) return null;
        if (part.kind === 'text')
          return (part.source !== 'opening' || (state.parts.length === 1 && !done)) && <Text key={at} {...part} />;
        const search = searches.find(({ searchId }) => searchId === part.searchId);
        const running = phase !== 'ended' && !done;
        return (
          search && (
            <SearchCard
              key={at}
              {...{ turnId, search, running, message, run, openFile }}
              cut={done?.truncated && searches.length === 1}
              loading={phase === 'replaying'}
              loadAll={() => turn.replay()}
            />
          )
        );
      })}
      {state.errors.map((error, at) => (
        <ErrorNotice key={at} error={error.message} />
      ))}
      {summary && <Text {...summary} />}
      <ErrorNotice error={refusal} />
      {abridged && (
        <Notice action={loadAll}>
          {counts.shown < counts.total ? t('abridged', counts) : t('mayBeAbridged')} {!replayable && t('runForAll')}
        </Notice>
      )}
      {phase === 'ended' && !done && !refusal && <Notice>{t(turnId ? 'expired' : 'neverStarted')}</Notice>}
      <div className="sticky bottom-4 rounded-lg shadow-float empty:hidden">
        <ConnectionNotice connection={connection} onResume={() => turn.resume()} />
      </div>
      <footer className="flex h-7 items-center gap-1 text-xs text-muted">
        {phase !== 'ended' ? (
          connection?.state !== 'given-up' && (
            <output className="flex animate-late items-center gap-2">
              <Loader className="size-3.5 animate-spin" />
              {t('thinking')}
            </output>
          )
        ) : (
          <>
            {outcome && (
              <output className="mr-1 flex">
                <Badge tone={OUTCOME_TONES[outcome]}>{t('outcome', { outcome })}</Badge>
              </output>
            )}
            <Button size="sm" variant="ghost" icon={RotateCw} onClick={() => regenerate(turn)}>
              {t(last && message ? 'regenerate' : 'runAgain')}
            </Button>
            {turnId && (
              <Button
                size="sm"
                variant="ghost"
                icon={Link2}
                onClick={() => copy(location.origin + conversationUrl({ sessionId, turnId }))}
              >
                {t('copyLink')}
              </Button>
            )}
            {state.turn && (
              <time className="ml-auto tabular-nums max-sm:hidden">{format.exactTime(state.turn.startedAt)}</time>
            )}
          </>
        )}
      </footer>
    </article>
  );
});
