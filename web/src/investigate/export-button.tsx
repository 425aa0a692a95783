import { exportPath } from '@fleetfind/client';
import type { ExportFormat, Query } from '@fleetfind/contracts';
import { Download } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { api } from '../session/api';
import type { SearchViewProps } from '../turn/search-view';
import { IconButton } from '../ui/button';
import { FormDialog } from '../ui/dialog';
import { download } from '../ui/download';
import { Field, Select } from '../ui/field';
import { useStrings } from './strings';

/** A top N is what was asked for. Any other limit only kept the screen short. */
function withoutLimits(query: Query): Query {
  const content = query.content && { ...query.content, maxLines: undefined };
  return query.sort && query.limit
    ? { ...query, content }
    : { ...query, content, limit: undefined, limitPerHost: undefined };
}

export function ExportButton({ turnId, search: { query }, running }: SearchViewProps): ReactNode {
  const t = useStrings();
  const [open, setOpen] = useState(false);
  const [format, setFormat] = useState<ExportFormat>('csv');

  const save = async (): Promise<void> => {
    const turn = query.follow ? { turnId } : await api.startTurn({ query: withoutLimits(query), everyHit: true });
    download(exportPath(turn.turnId, format));
  };

  return (
    <>
      <IconButton
        icon={Download}
        label={t('export')}
        disabled={query.follow && running}
        onClick={() => setOpen(true)}
      />
      {open && (
        <FormDialog
          title={t('export')}
          description={t(query.follow ? 'exportFollowHint' : 'exportHint')}
          submitLabel={t('download')}
          onSubmit={save}
          onClose={() => setOpen(false)}
        >
          <Field label={t('format')}>
            <Select value={format} onChange={(event) => setFormat(event.target.value as ExportFormat)}>
              <option value="csv">{t('csv')}</option>
              <option value="ndjson">{t('ndjson')}</option>
            </Select>
          </Field>
        </FormDialog>
      )}
    </>
  );
}
