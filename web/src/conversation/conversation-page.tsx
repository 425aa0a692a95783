import { useEffect, useLayoutEffect, type ReactNode } from 'react';
import { useMe } from '../session/session';
import { ErrorNotice, Loading } from '../ui/notice';
import { queryToRun, useAddress } from './address';
import { Composer } from './composer';
import { ask, loadConversation, switchTo, useConversation } from './conversation';
import { useConversations } from './conversation-list';
import { useStrings } from './strings';
import { Thread } from './thread';
import { Welcome } from './welcome';

export function ConversationPage(): ReactNode {
  const t = useStrings();
  const me = useMe();
  const address = useAddress();
  const { sessionId, turns, loading, error } = useConversation();
  const title = useConversations().data?.conversations.find((listed) => listed.sessionId === sessionId)?.title;
  const query = queryToRun();

  useLayoutEffect(() => switchTo(address.sessionId), [address.sessionId, me]);
  useEffect(() => {
    if (!query) return;
    // In a task of its own, as this one has put up the whole page.
    const timer = setTimeout(() => {
      history.replaceState(null, '');
      ask({ query });
    });
    return () => clearTimeout(timer);
  }, [query]);

  return (
    <>
      <title>{`${title ?? t('newSearch')} · fleetfind`}</title>
      {turns.length ? (
        <>
          <h1 className="sr-only">{title ?? t('newSearch')}</h1>
          <Thread key={sessionId} turns={turns} sessionId={sessionId} turnId={address.turnId} />
        </>
      ) : (
        <div className="flex min-h-0 flex-1 flex-col overflow-y-auto p-4">
          <ErrorNotice error={error} onRetry={loadConversation} />
          {loading || query ? <Loading /> : <Welcome />}
        </div>
      )}
      {/* The same gutters as the thread's, so that the two line up. */}
      <div className="shrink-0 overflow-hidden md:[scrollbar-gutter:stable_both-edges]">
        <div className="mx-auto max-w-6xl px-3 pt-1 pb-3 md:px-6 md:pb-4">
          <Composer turns={turns} disabled={loading} />
        </div>
      </div>
    </>
  );
}
