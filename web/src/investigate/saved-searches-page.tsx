import { Bookmark, Play, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { runInNewConversation } from '../conversation/address';
import { QueryChips } from '../query/query-chips';
import { api } from '../session/api';
import { Button, IconButton } from '../ui/button';
import { FormDialog } from '../ui/dialog';
import { Empty, ErrorNotice, Loading } from '../ui/notice';
import { Page } from '../ui/page';
import { useStrings } from './strings';
import { useSavedSearches } from './use-saved-searches';

export function SavedSearchesPage(): ReactNode {
  const t = useStrings();
  const { data, error, mutate } = useSavedSearches();
  const [removing, setRemoving] = useState<string>();
  return (
    <Page title={t('savedSearches')} description={t('savedHint')}>
      <ErrorNotice error={error} onRetry={mutate} />
      {!data && !error && <Loading />}
      {data && (
        <div className="card">
          {!data.savedSearches.length && <Empty icon={Bookmark}>{t('noSavedSearches')}</Empty>}
          <ul className="divide-y">
            {data.savedSearches.map(({ name, query }) => (
              <li key={name} className="flex items-start gap-2 px-4 py-3">
                <div className="flex min-w-0 flex-1 flex-col gap-1.5">
                  <h2 className="font-medium wrap-anywhere">{name}</h2>
                  <QueryChips query={query} />
                </div>
                <Button icon={Play} aria-label={t('runNamed', { name })} onClick={() => runInNewConversation(query)}>
                  {t('run')}
                </Button>
                <IconButton icon={Trash2} label={t('removeNamed', { name })} onClick={() => setRemoving(name)} />
              </li>
            ))}
          </ul>
        </div>
      )}
      {removing !== undefined && (
        <FormDialog
          danger
          title={t('removeNamed', { name: removing })}
          submitLabel={t('remove')}
          onSubmit={() => api.removeSavedSearch(removing).then(() => mutate())}
          onClose={() => setRemoving(undefined)}
        >
          {t('removeWarning')}
        </FormDialog>
      )}
    </Page>
  );
}
