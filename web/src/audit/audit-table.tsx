import type { AuditCategory, AuditEntry } from '@fleetfind/contracts';
import { Braces } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useFormat } from '../i18n/format';
import { Badge, type Tone } from '../ui/badge';
import { IconButton } from '../ui/button';
import { CopyBlock } from '../ui/copy';
import { Dialog } from '../ui/dialog';
import { OWN_LINE, StackedRows } from '../ui/stacked-rows';
import { Table, type Column } from '../ui/table';
import { visibleText } from '../ui/visible-text';
import { useCategoryName } from './audit-filters';
import { useStrings } from './strings';

const TONE: Partial<Record<AuditCategory, Tone>> = {
  administration: 'warn',
  'sign-in': 'good',
  refusal: 'bad',
  search: 'accent',
  file: 'accent',
};

/** Ids are left to the whole entry. */
function Details({ details }: Pick<AuditEntry, 'details'>): ReactNode {
  const fields = Object.entries(details).filter(([key]) => !key.endsWith('Id'));
  return (
    <div className="line-clamp-3 min-w-72 font-mono text-xs/5 wrap-anywhere">
      {fields.map(([key, value]) => (
        <span key={key} className="mr-1.5">
          <span className="text-muted">{key}=</span>
          <bdi>{visibleText(typeof value === 'string' ? value : JSON.stringify(value))}</bdi>{' '}
        </span>
      ))}
    </div>
  );
}

export function AuditTable({ entries, onUser }: { entries?: AuditEntry[]; onUser: (name: string) => void }): ReactNode {
  const t = useStrings();
  const format = useFormat();
  const categoryName = useCategoryName();
  const [shown, setShown] = useState<AuditEntry>();
  const columns: Column<AuditEntry>[] = [
    {
      header: t('time'),
      className: 'whitespace-nowrap text-muted tabular-nums',
      cell: ({ time }) => format.exactTime(time),
    },
    {
      header: t('user'),
      cell: ({ actor }) => (
        <button
          type="button"
          title={t('onlyUser', { name: actor })}
          className="block min-h-6 max-w-48 truncate font-medium hover:underline"
          onClick={() => onUser(actor)}
        >
          {actor}
        </button>
      ),
    },
    { header: t('kind'), cell: ({ category }) => <Badge tone={TONE[category]}>{categoryName(category)}</Badge> },
    {
      header: t('action'),
      className: `font-mono text-xs font-medium whitespace-nowrap ${OWN_LINE}`,
      cell: ({ action }) => action,
    },
    { header: t('details'), className: `w-full ${OWN_LINE}`, cell: ({ details }) => <Details details={details} /> },
    {
      header: 'JSON',
      kind: 'actions',
      cell: (entry) => (
        <IconButton
          size="sm"
          icon={Braces}
          label={t('showEntry', { time: format.exactTime(entry.time) })}
          onClick={() => setShown(entry)}
        />
      ),
    },
  ];
  return (
    <>
      <StackedRows>
        <Table label={t('audit')} columns={columns} rows={entries} rowKey={({ id }) => id} empty={t('noEntries')} />
      </StackedRows>
      {shown && (
        <Dialog size="md" title={shown.action} onClose={() => setShown(undefined)}>
          <CopyBlock text={JSON.stringify(shown, null, 2)} />
        </Dialog>
      )}
    </>
  );
}
