import type { ConversationSummary } from '@fleetfind/contracts';
import { clsx } from 'clsx';
import { Pencil, Trash2 } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { SWRResponse } from 'swr';
import { Link, useLocation } from 'wouter';
import { api, useApi } from '../session/api';
import { IconButton } from '../ui/button';
import { FormDialog } from '../ui/dialog';
import { Field, Input } from '../ui/field';
import { ErrorNotice } from '../ui/notice';
import { conversationUrl, useAddress } from './address';
import { switchTo, useConversation } from './conversation';
import { useStrings } from './strings';

export function useConversations(): SWRResponse<{ conversations: ConversationSummary[] }, unknown> {
  return useApi('/api/conversations');
}

export function ConversationList({ onNavigate }: { onNavigate?: () => void }): ReactNode {
  const t = useStrings();
  const { data, error, mutate } = useConversations();
  const revision = useConversation((open) => open.revision);
  useEffect(() => void (revision && mutate()), [revision, mutate]);
  const [, navigate] = useLocation();
  const shown = useAddress().sessionId;
  const [renamed, setRenamed] = useState<ConversationSummary>();
  const [deleted, setDeleted] = useState<ConversationSummary>();

  const change = async (method: string, { sessionId }: ConversationSummary, body?: unknown): Promise<void> => {
    await api.request(method, `/api/conversations/${encodeURIComponent(sessionId)}`, body);
    await mutate();
  };
  const remove = async (conversation: ConversationSummary): Promise<void> => {
    if (conversation.sessionId === useConversation.getState().sessionId) switchTo(undefined);
    if (conversation.sessionId === shown) navigate('/', { replace: true });
    await change('DELETE', conversation);
  };

  return (
    <div className="-mx-3 mt-2 flex min-h-0 flex-1 flex-col">
      <h2 className="mb-1 px-5.5 text-xs font-medium text-muted">{t('conversations')}</h2>
      <div className="flex-1 overflow-y-auto px-3">
        {!data && <ErrorNotice error={error} />}
        {data?.conversations.length === 0 && <p className="px-2.5 py-1 text-xs text-muted">{t('noConversations')}</p>}
        <ul aria-label={t('conversations')} className="flex flex-col gap-px">
          {data?.conversations.map((conversation) => {
            const { sessionId, title } = conversation;
            const current = sessionId === shown;
            return (
              <li
                key={sessionId}
                className={clsx('group flex h-8 items-center rounded-md pr-1 hover:bg-hover', current && 'bg-hover')}
              >
                <Link
                  href={conversationUrl({ sessionId })}
                  title={title}
                  aria-current={current ? 'page' : undefined}
                  onClick={onNavigate}
                  className="min-w-0 flex-1 truncate rounded-md py-1.5 pl-2.5 text-sm text-muted hover:text-ink aria-[current]:text-ink"
                >
                  {title}
                </Link>
                <span
                  className={clsx('hidden group-focus-within:flex group-hover:flex', current && 'pointer-coarse:flex')}
                >
                  <IconButton
                    size="sm"
                    icon={Pencil}
                    label={t('renameThis', { title })}
                    onClick={() => setRenamed(conversation)}
                  />
                  <IconButton
                    size="sm"
                    icon={Trash2}
                    label={t('deleteThis', { title })}
                    onClick={() => setDeleted(conversation)}
                  />
                </span>
              </li>
            );
          })}
        </ul>
      </div>
      {renamed && (
        <FormDialog
          title={t('rename')}
          submitLabel={t('rename')}
          onSubmit={() => change('PATCH', renamed, { title: renamed.title })}
          onClose={() => setRenamed(undefined)}
        >
          <Field label={t('title')}>
            <Input
              required
              value={renamed.title}
              onChange={(event) => setRenamed({ ...renamed, title: event.target.value })}
            />
          </Field>
        </FormDialog>
      )}
      {deleted && (
        <FormDialog
          danger
          title={t('deleteQuestion')}
          submitLabel={t('delete')}
          onSubmit={() => remove(deleted)}
          onClose={() => setDeleted(undefined)}
        >
          <p className="wrap-anywhere">{t('deleteWarning', { title: deleted.title })}</p>
        </FormDialog>
      )}
    </div>
  );
}
