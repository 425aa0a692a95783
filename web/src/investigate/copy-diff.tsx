import { DIFF_LIMITS, diffCopies, hunkHeader, type FileDiff } from '@fleetfind/client';
import type { ResultEvent } from '@fleetfind/contracts';
import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import useSWRImmutable from 'swr/immutable';
import { api } from '../session/api';
import { ErrorNotice, Loading, Notice } from '../ui/notice';
import { visibleText } from '../ui/visible-text';
import { useStrings } from './strings';

const LINE_LOOKS: Record<string, string> = {
  '+': 'bg-good-soft text-good',
  '-': 'bg-bad-soft text-bad',
  '\\': 'text-muted',
};
/** A file that differs only in these would otherwise show two lines that look the same. */
const INVISIBLE: Record<string, string> = { '\r': '‹CR›', '\uFEFF': '‹BOM›' };

export function CopyDiff({ usual, odd }: { usual: ResultEvent; odd: ResultEvent }): ReactNode {
  const t = useStrings();
  const { data, error, mutate } = useSWRImmutable<FileDiff, unknown>(
    ['diff', usual.host, usual.sha256, odd.host, odd.sha256, odd.file],
    () => diffCopies(api, usual, odd),
    { shouldRetryOnError: false },
  );
  if (!data) return error ? <ErrorNotice error={error} onRetry={mutate} /> : <Loading />;
  if (data.kind !== 'text') {
    return <Notice>{t(data.kind, { mebibytes: DIFF_LIMITS.bytes / 2 ** 20, lines: DIFF_LIMITS.changedLines })}</Notice>;
  }
  const title = t('diffOf', { odd: odd.host, usual: usual.host });
  return (
    <figure aria-label={title} className="overflow-hidden rounded-lg border text-xs/5">
      <figcaption className="bg-sunken px-3 py-1 text-muted">{title}</figcaption>
      {data.hunks.map((hunk) => (
        <div key={hunk.oldStart} className="border-t font-mono whitespace-pre-wrap wrap-anywhere *:px-3">
          <div className="text-accent">{hunkHeader(hunk)}</div>
          {hunk.lines.map((line, at) => (
            <div key={at} className={clsx(LINE_LOOKS[line.charAt(0)])}>
              {visibleText(line.replace(/[\r\uFEFF]/g, (character) => INVISIBLE[character] ?? character))}
            </div>
          ))}
        </div>
      ))}
    </figure>
  );
}
