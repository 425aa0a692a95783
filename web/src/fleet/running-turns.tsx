import type { RunningTurn } from '@fleetfind/contracts';
import type { ReactNode } from 'react';
import { useFormat } from '../i18n/format';
import { QueryChips } from '../query/query-chips';
import { api, useApi } from '../session/api';
import { Button } from '../ui/button';
import { ErrorNotice } from '../ui/notice';
import { Section } from '../ui/page';
import { Table, type Column } from '../ui/table';
import { useAction } from '../ui/use-action';
import { useStrings } from './strings';

export function RunningTurns({ refreshInterval }: { refreshInterval: number }): ReactNode {
  const t = useStrings();
  const format = useFormat();
  const { data, error, mutate } = useApi<{ turns: RunningTurn[] }>('/api/turns', { refreshInterval });
  const cancel = useAction((turnId: string) => api.cancel(turnId).then(() => mutate()));
  const columns: Column<RunningTurn>[] = [
    { header: t('user'), cell: ({ user }) => user, className: 'font-medium' },
    {
      header: t('started'),
      cell: ({ startedAt }) => format.exactTime(startedAt),
      className: 'whitespace-nowrap tabular-nums',
    },
    {
      header: t('query'),
      cell: ({ queries }) => {
        const query = queries.at(-1);
        return query ? <QueryChips query={query} /> : t('planning');
      },
    },
    {
      header: t('actions'),
      kind: 'actions',
      cell: ({ turnId }) => (
        <Button size="sm" onClick={() => cancel.run(turnId)}>
          {t('cancel')}
        </Button>
      ),
    },
  ];
  return (
    <Section title={t('runningTurns')}>
      <ErrorNotice error={cancel.error ?? error} />
      <Table
        label={t('runningTurns')}
        columns={columns}
        rows={data?.turns}
        failed={Boolean(error)}
        rowKey={({ turnId }) => turnId}
        empty={t('noTurns')}
      />
    </Section>
  );
}
