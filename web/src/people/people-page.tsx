import type { NewToken, TokenInfo, UserInfo } from '@fleetfind/contracts';
import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { api, useApi } from '../session/api';
import { Button } from '../ui/button';
import { FormDialog } from '../ui/dialog';
import { FilterBox } from '../ui/filter-box';
import { ErrorNotice } from '../ui/notice';
import { Page, Section } from '../ui/page';
import { AccountForm, userPath } from './account-form';
import { useStrings } from './strings';
import { TokenForm, TokenSecret } from './token-form';
import { TokenTable, tokenTitle } from './token-table';
import { UserTable, type UserAction } from './user-table';

type Task = { action: UserAction; user?: UserInfo } | { action: 'revoke'; token: TokenInfo };

export function PeoplePage(): ReactNode {
  const t = useStrings();
  const users = useApi<{ users: UserInfo[] }>('/api/users');
  const tokens = useApi<{ tokens: TokenInfo[] }>('/api/tokens');
  const [filter, setFilter] = useState('');
  const [task, setTask] = useState<Task>();
  const [created, setCreated] = useState<NewToken>();

  const reload = (): void => void Promise.all([users.mutate(), tokens.mutate()]);
  const finish = (): void => {
    setTask(undefined);
    reload();
  };
  const named = ({ name }: { name: string }): boolean => name.toLowerCase().includes(filter.trim().toLowerCase());
  const adding = (action: UserAction, label: string): ReactNode => (
    <Button icon={Plus} variant={action === 'account' ? 'primary' : 'secondary'} onClick={() => setTask({ action })}>
      {label}
    </Button>
  );
  const filterBox = <FilterBox label={t('filter')} value={filter} onChange={setFilter} />;

  return (
    <Page title={t('title')} description={t('description')} actions={filterBox}>
      <ErrorNotice error={users.error ?? tokens.error} onRetry={reload} />
      <Section title={t('users')} actions={adding('account', t('addUser'))}>
        <UserTable
          failed={Boolean(users.error)}
          users={users.data?.users.filter(named)}
          onAction={(action, user) => setTask({ action, user })}
        />
      </Section>
      <Section title={t('tokens')} description={t('tokensHint')} actions={adding('token', t('newToken'))}>
        <TokenTable
          failed={Boolean(tokens.error)}
          tokens={tokens.data?.tokens.filter(named)}
          onRevoke={(token) => setTask({ action: 'revoke', token })}
        />
      </Section>

      {task?.action === 'account' && <AccountForm user={task.user} onClose={finish} />}
      {task?.action === 'token' && <TokenForm user={task.user} onCreated={setCreated} onClose={finish} />}
      {task?.action === 'remove' && task.user && (
        <Deletion
          title={t('removeUser', { name: task.user.name })}
          verb={t('remove')}
          path={userPath(task.user.name)}
          onClose={finish}
        >
          {t('removeWarning')}
        </Deletion>
      )}
      {task?.action === 'revoke' && (
        <Deletion
          title={t('revokeToken', { token: tokenTitle(task.token) })}
          verb={t('revoke')}
          path={`/api/tokens/${task.token.id}`}
          onClose={finish}
        >
          {t('revokeWarning')}
        </Deletion>
      )}
      {created && !task && <TokenSecret token={created} onClose={() => setCreated(undefined)} />}
    </Page>
  );
}

interface DeletionProps {
  title: string;
  verb: string;
  path: string;
  onClose: () => void;
  children: string;
}

function Deletion({ title, verb, path, onClose, children }: DeletionProps): ReactNode {
  return (
    <FormDialog danger title={title} submitLabel={verb} onSubmit={() => api.request('DELETE', path)} onClose={onClose}>
      <p className="text-sm">{children}</p>
    </FormDialog>
  );
}
