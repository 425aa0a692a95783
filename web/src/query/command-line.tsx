import type { SearchState } from '@fleetfind/client';
import { useMemo, type ReactNode } from 'react';
import { CopyButton } from '../ui/copy';
import { visibleText } from '../ui/visible-text';
import { beyondShell, shellLine } from './shell-line';
import { useStrings } from './strings';

export function CommandLine({ search: { query, hostEnds } }: { search: SearchState }): ReactNode {
  const t = useStrings();
  const roots = [...hostEnds.values()].find(({ searched }) => searched?.length)?.searched;
  const line = useMemo(() => shellLine(query, roots ?? []), [query, roots]);
  return (
    <div className="flex items-start gap-2 text-xs/6 text-muted">
      <div className="min-w-0 flex-1 py-0.5 leading-5">
        <code className="font-mono wrap-anywhere whitespace-pre-wrap before:mr-2 before:content-['$'] max-sm:line-clamp-2">
          {visibleText(line)}
        </code>
        {beyondShell(query) && <p>{t('beyondShell')}</p>}
      </div>
      <CopyButton text={line} label={t('copyCommand')} />
    </div>
  );
}
