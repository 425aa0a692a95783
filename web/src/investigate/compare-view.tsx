import { compareFiles } from '@fleetfind/client';
import { useMemo, useState, type ReactNode } from 'react';
import type { SearchViewProps } from '../turn/search-view';
import { Button } from '../ui/button';
import { Empty } from '../ui/notice';
import { ComparedFile } from './compared-file';
import { useStrings } from './strings';
import { useThrottled } from './use-throttled';

const FILES_AT_A_TIME = 30;

export function CompareView({ search: newest, running, openFile }: SearchViewProps): ReactNode {
  const t = useStrings();
  const search = useThrottled(newest, newest.hitCount);
  const comparisons = useMemo(() => compareFiles(search), [search]);
  const [listed, setListed] = useState(FILES_AT_A_TIME);
  if (!comparisons.length) return <Empty>{t(running ? 'comparing' : 'nothingToCompare')}</Empty>;

  const uneven = comparisons.filter(({ versions }) => versions.length > 1).length;
  const scarce = comparisons.filter(({ holders }) => holders < search.hostNames.length).length;
  return (
    <div className="relative max-h-128 overflow-y-auto">
      <p className="px-4 py-2 text-xs text-muted">
        {t('comparedFiles', { count: comparisons.length, uneven, scarce })}
      </p>
      <ul>
        {comparisons.slice(0, listed).map((comparison, at) => (
          <ComparedFile
            key={comparison.versions[0]?.copies[0].fileBytes ?? comparison.file}
            comparison={comparison}
            leading={!at}
            search={search}
            running={running || search !== newest}
            openFile={openFile}
          />
        ))}
      </ul>
      {comparisons.length > listed && (
        <div className="flex justify-center border-t p-2">
          <Button size="sm" onClick={() => setListed(listed + FILES_AT_A_TIME)}>
            {t('moreFiles', { count: comparisons.length - listed })}
          </Button>
        </div>
      )}
    </div>
  );
}
