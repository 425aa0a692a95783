import type { TokenInfo } from '@fleetfind/contracts';
import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useFormat } from '../i18n/format';
import { Badge } from '../ui/badge';
import { IconButton } from '../ui/button';
import { NOT_ON_PHONES, OWN_LINE, StackedRows } from '../ui/stacked-rows';
import { Table, type Column } from '../ui/table';
import { RoleBadge, Scope } from './rights';
import { useStrings } from './strings';

const shortId = (id: string): string => id.slice(0, 8);

export const tokenTitle = ({ name, label, id }: TokenInfo): string => `${name} / ${label ?? shortId(id)}`;

interface TokenTableProps {
  tokens?: TokenInfo[];
  failed: boolean;
  onRevoke: (token: TokenInfo) => void;
}

export function TokenTable({ tokens, failed, onRevoke }: TokenTableProps): ReactNode {
  const t = useStrings();
  const format = useFormat();
  const time = 'whitespace-nowrap text-muted tabular-nums';
  const columns: Column<TokenInfo>[] = [
    {
      header: t('user'),
      className: 'font-medium',
      cell: ({ name }) => <div className="w-max max-w-64 wrap-anywhere">{name}</div>,
    },
    {
      header: t('label'),
      className: OWN_LINE,
      cell: ({ id, label, preset }) => (
        <div className="flex w-max max-w-64 flex-wrap items-center gap-x-2 wrap-anywhere">
          {preset ? <Badge title="FLEETFIND_ADMIN_TOKEN">{t('preset')}</Badge> : label}
          <code className="font-mono text-xs text-muted">{shortId(id)}</code>
        </div>
      ),
    },
    { header: t('role'), cell: ({ role }) => <RoleBadge role={role} /> },
    { header: t('scope'), className: OWN_LINE, cell: ({ hosts, paths }) => <Scope hosts={hosts} paths={paths} /> },
    {
      header: t('created'),
      className: `${time} ${NOT_ON_PHONES}`,
      cell: ({ createdAt }) => format.dateTime(createdAt),
    },
    {
      header: t('expires'),
      className: `${time} ${OWN_LINE}`,
      cell: ({ expiresAt }) => (
        <>
          <span className="mr-2 md:hidden">{t('expires')}</span>
          {expiresAt ? format.dateTime(expiresAt) : t('never')}
        </>
      ),
    },
    {
      header: t('actions'),
      kind: 'actions',
      cell: (token) => (
        <IconButton
          icon={Trash2}
          label={t('revokeToken', { token: tokenTitle(token) })}
          onClick={() => onRevoke(token)}
        />
      ),
    },
  ];
  return (
    <StackedRows>
      <Table
        label={t('tokens')}
        columns={columns}
        rows={tokens}
        failed={failed}
        rowKey={({ id }) => id}
        empty={t('noTokens')}
      />
    </StackedRows>
  );
}
