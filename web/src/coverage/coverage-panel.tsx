import { Progress } from '@base-ui/react/progress';
import type { Coverage, SearchState } from '@fleetfind/client';
import { clsx } from 'clsx';
import { RotateCw } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useFormat } from '../i18n/format';
import { Button } from '../ui/button';
import { FILLS, STATE_TONES } from './host-look';
import { HostMap, HostPills, type HostSelection } from './host-map';
import { HostProblems } from './host-problems';
import { useStrings } from './strings';

const PARTS = ['withHits', 'empty', 'gaps', 'waiting'] as const;

interface CoveragePanelProps extends HostSelection {
  search: SearchState;
  coverage: Coverage;
  running: boolean;
  onRetry: (hosts: string[]) => void;
}

export function CoveragePanel({ search, coverage, running, onRetry, ...selection }: CoveragePanelProps): ReactNode {
  const t = useStrings();
  const format = useFormat();
  const [listed, setListed] = useState<keyof Coverage>();
  const { query, hostNames, hostEnds, progress } = search;
  const { withHits, empty, gaps } = coverage;
  const total = hostNames.length;
  const ends = [...hostEnds.values()];
  const status = !running
    ? t('covered', { done: withHits.length + empty.length, total })
    : query.follow
      ? t('following', { done: progress?.hostsStarted ?? 0, total })
      : t('answered', { done: hostEnds.size, total });
  const figures = [
    Boolean(progress?.scanned) && t('scanned', { count: progress?.scanned ?? 0 }),
    !running && format.duration(ends.reduce((longest, { elapsedMs }) => Math.max(longest, elapsedMs), 0)),
  ];
  // A host that withheld one key was searched all the same, and must not look like one that is down.
  const fills = gaps.some(({ state }) => STATE_TONES[state] === 'bad') ? FILLS : { ...FILLS, gaps: 'bg-fill-warn' };
  const problems = [...gaps, ...withHits.filter(({ state }) => state === 'truncated')];
  const listedEnds = listed && listed !== 'waiting' ? coverage[listed] : [];
  const harmlessSkips = listedEnds.filter(({ state, skipped }) => state === 'complete' && skipped.length);

  return (
    <section aria-label={t('coverage')} className="flex flex-col gap-2.5 p-3">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <p className="mr-auto flex flex-wrap items-baseline gap-x-2.5 text-sm tabular-nums">
          {!query.totals && <strong className="font-semibold">{t('hits', { count: search.hitCount })}</strong>}
          <span className={clsx('font-medium', gaps.length > 0 && !running && 'text-warn')}>{status}</span>
          <span className="text-xs text-muted">{figures.filter(Boolean).join(' · ')}</span>
        </p>
        <div className="-mx-1.5 flex flex-wrap">
          {PARTS.filter((part) => coverage[part].length).map((part) => (
            <button
              key={part}
              type="button"
              aria-expanded={listed === part}
              onClick={() => setListed(listed === part ? undefined : part)}
              className="flex h-6 items-center gap-1.5 rounded-md px-1.5 text-xs text-muted tabular-nums hover:bg-hover hover:text-ink aria-expanded:bg-hover aria-expanded:text-ink"
            >
              <span className={clsx('size-2', part === 'gaps' ? 'rounded-full' : 'rounded-[2px]', fills[part])} />
              {t(part, { count: coverage[part].length })}
            </button>
          ))}
        </div>
      </div>
      <Progress.Root value={hostEnds.size} max={total} aria-label={t('coverage')} aria-valuetext={status}>
        <Progress.Track className="flex h-1 gap-0.5 overflow-hidden rounded-full">
          {PARTS.filter((part) => coverage[part].length).map((part) => (
            <span key={part} style={{ flexGrow: coverage[part].length }} className={clsx('min-w-1', fills[part])} />
          ))}
        </Progress.Track>
      </Progress.Root>
      <HostMap search={search} {...selection} />
      {listed && coverage[listed].length > 0 && (
        <section
          // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- the keyboard must be able to scroll it
          tabIndex={0}
          aria-label={t(listed, { count: coverage[listed].length })}
          className="flex max-h-44 flex-col gap-2 overflow-y-auto rounded-lg bg-sunken p-2 *:flex-none"
        >
          <HostPills
            search={search}
            hosts={coverage[listed].map((end) => (typeof end === 'string' ? end : end.host))}
            {...selection}
          />
          {harmlessSkips.length > 0 && <HostProblems ends={harmlessSkips} />}
        </section>
      )}
      {problems.length > 0 && (
        <div className="flex flex-wrap items-start gap-2">
          <HostProblems ends={problems} />
          {gaps.length > 0 && (
            <Button
              size="sm"
              icon={RotateCw}
              className="md:-my-1"
              onClick={() => onRetry(gaps.map(({ host }) => host))}
            >
              {t('retry', { count: gaps.length })}
            </Button>
          )}
        </div>
      )}
    </section>
  );
}
