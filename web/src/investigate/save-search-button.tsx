import type { Query } from '@fleetfind/contracts';
import { Bookmark } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { timeZone } from '../i18n/format';
import { QueryChips } from '../query/query-chips';
import { api } from '../session/api';
import type { SearchViewProps } from '../turn/search-view';
import { IconButton } from '../ui/button';
import { FormDialog } from '../ui/dialog';
import { Field, Input } from '../ui/field';
import { toast } from '../ui/toast';
import { useStrings } from './strings';
import { useSavedSearches } from './use-saved-searches';

function SaveSearchForm({
  query,
  message,
  onClose,
}: {
  query: Query;
  message?: string;
  onClose: () => void;
}): ReactNode {
  const t = useStrings();
  const { data, mutate } = useSavedSearches();
  const [name, setName] = useState('');
  const inUse = data?.savedSearches.some((saved) => saved.name === name.trim().normalize());
  const save = async (): Promise<void> => {
    const saved = await api.saveSearch(name, query, message ? { message, timeZone } : undefined);
    toast(t('saved', { name: saved.name }));
    void mutate();
  };
  return (
    <FormDialog
      title={t('saveSearch')}
      description={t('saveHint')}
      submitLabel={t(inUse ? 'replace' : 'save')}
      onSubmit={save}
      onClose={onClose}
    >
      <Field label={t('name')} hint={inUse ? t('nameInUse') : undefined}>
        <Input required maxLength={100} value={name} onChange={(event) => setName(event.target.value)} />
      </Field>
      <QueryChips query={query} />
    </FormDialog>
  );
}

export function SaveSearchButton({ search, message }: SearchViewProps): ReactNode {
  const t = useStrings();
  const [open, setOpen] = useState(false);
  return (
    <>
      <IconButton icon={Bookmark} label={t('saveSearch')} onClick={() => setOpen(true)} />
      {open && <SaveSearchForm query={search.query} message={message} onClose={() => setOpen(false)} />}
    </>
  );
}
