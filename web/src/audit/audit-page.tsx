import { withQuery } from '@fleetfind/client';
import type { AuditFilter, AuditPage as Entries } from '@fleetfind/contracts';
import { Download } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import useSWRInfinite from 'swr/infinite';
import { api } from '../session/api';
import { Button, buttonClass } from '../ui/button';
import { ErrorNotice } from '../ui/notice';
import { Page } from '../ui/page';
import { AuditFilters } from './audit-filters';
import { AuditTable } from './audit-table';
import { useStrings } from './strings';

const TYPING_PAUSE_MS = 250;

export function AuditPage(): ReactNode {
  const t = useStrings();
  const [filter, setFilter] = useState<AuditFilter>({});
  const [applied, setApplied] = useState(filter);
  // A filter can make the gateway read the whole trail, so it is not sent at every key.
  useEffect(() => {
    const timer = setTimeout(() => setApplied(filter), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [filter]);

  const { data, error, isValidating, mutate, setSize } = useSWRInfinite<Entries, unknown>(
    (_index, previous: Entries | null) =>
      previous && !previous.next ? null : withQuery('/api/audit', { ...applied, cursor: previous?.next }),
    (path: string) => api.request<Entries>('GET', path),
    { dedupingInterval: 0 },
  );

  const exports = ['csv', 'ndjson'].map((format) => (
    <a key={format} download href={withQuery('/api/audit/export', { ...filter, format })} className={buttonClass()}>
      <Download />
      {t('exportAs', { format: format.toUpperCase() })}
    </a>
  ));

  return (
    <Page title={t('audit')} description={t('auditHint')} actions={exports}>
      <AuditFilters filter={filter} onChange={setFilter} />
      <ErrorNotice error={error} onRetry={mutate} />
      {(data ?? !error) && (
        <AuditTable
          entries={data?.flatMap(({ entries }) => entries)}
          onUser={(actor) => setFilter({ ...filter, actor })}
        />
      )}
      {data?.at(-1)?.next && (
        <Button className="self-center" aria-busy={isValidating} onClick={() => void setSize(data.length + 1)}>
          {t('older')}
        </Button>
      )}
    </Page>
  );
}
