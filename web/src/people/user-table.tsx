import type { UserInfo } from '@fleetfind/contracts';
import { KeyRound, Pencil, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useFormat } from '../i18n/format';
import { useMe } from '../session/session';
import { Badge } from '../ui/badge';
import { IconButton } from '../ui/button';
import { NOT_ON_PHONES, OWN_LINE, StackedRows } from '../ui/stacked-rows';
import { Table, type Column } from '../ui/table';
import { RoleBadge, Scope } from './rights';
import { useStrings } from './strings';

export type UserAction = 'account' | 'token' | 'remove';

interface UserTableProps {
  users?: UserInfo[];
  failed: boolean;
  onAction: (action: UserAction, user: UserInfo) => void;
}

export function UserTable({ users, failed, onAction }: UserTableProps): ReactNode {
  const t = useStrings();
  const format = useFormat();
  const me = useMe();

  const waysIn = ({ hasPassword, oidc, tokens }: UserInfo): string =>
    [hasPassword && t('password'), oidc && t('singleSignOn'), tokens > 0 && t('tokenCount', { count: tokens })]
      .filter(Boolean)
      .join(' · ') || t('noWayIn');

  const columns: Column<UserInfo>[] = [
    {
      header: t('name'),
      className: 'font-medium',
      cell: ({ name }) => (
        <span className="flex w-max max-w-64 items-center gap-2 wrap-anywhere">
          {name} {name === me.name && <Badge>{t('you')}</Badge>}
        </span>
      ),
    },
    {
      header: t('role'),
      className: 'whitespace-nowrap text-muted',
      cell: ({ role }) => (role ? <RoleBadge role={role} /> : t('tokensOnly')),
    },
    {
      header: t('scope'),
      className: OWN_LINE,
      cell: ({ role, hosts, paths }) => role && <Scope hosts={hosts} paths={paths} />,
    },
    { header: t('signsInWith'), className: `whitespace-nowrap text-muted ${OWN_LINE}`, cell: waysIn },
    {
      header: t('lastSignIn'),
      className: `whitespace-nowrap text-muted tabular-nums ${NOT_ON_PHONES}`,
      cell: ({ lastSignInAt }) => (lastSignInAt ? format.dateTime(lastSignInAt) : t('never')),
    },
    {
      header: t('actions'),
      kind: 'actions',
      cell: (user) => (
        <>
          <IconButton
            icon={Pencil}
            label={t('editUser', { name: user.name })}
            onClick={() => onAction('account', user)}
          />
          <IconButton
            icon={KeyRound}
            label={t('newTokenFor', { name: user.name })}
            onClick={() => onAction('token', user)}
          />
          <IconButton
            icon={Trash2}
            label={t('removeUser', { name: user.name })}
            onClick={() => onAction('remove', user)}
          />
        </>
      ),
    },
  ];
  return (
    <StackedRows>
      <Table
        label={t('users')}
        columns={columns}
        rows={users}
        failed={failed}
        rowKey={({ name }) => name}
        empty={t('noUsers')}
      />
    </StackedRows>
  );
}
