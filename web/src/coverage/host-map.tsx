import type { SearchState } from '@fleetfind/client';
import type { HostEvent } from '@fleetfind/contracts';
import { clsx } from 'clsx';
import { memo, type ReactNode } from 'react';
import { useFormat } from '../i18n/format';
import { useMessage } from '../i18n/use-message';
import { cellOf } from './host-look';
import { useStrings } from './strings';

const NAMED = 12;
const LARGE = 150;

export interface HostSelection {
  selectedHost?: string;
  /** Absent where the view below cannot be narrowed to a host. */
  onSelectHost?: (host: string | undefined) => void;
}

const Cell = memo(function Cell({
  host,
  end,
  hasHits,
}: {
  host: string;
  end?: HostEvent;
  hasHits: boolean;
}): ReactNode {
  const t = useStrings();
  const state = t('state', { state: end?.state ?? 'waiting' });
  const reason = useMessage()(end?.reason ?? '');
  const title = [host, state, end && t('hits', { count: end.hits }), reason].filter(Boolean).join(' · ');
  return <span title={title} className={clsx('aspect-square rounded-[2px]', cellOf(end, hasHits))} />;
});

/** A few hosts by name; more as one cell each. The lists beside it give the same facts as text. */
export function HostMap({ search, selectedHost, onSelectHost }: { search: SearchState } & HostSelection): ReactNode {
  const t = useStrings();
  const { hostNames, hostEnds, hitsByHost } = search;
  if (hostNames.length <= NAMED) return <HostPills {...{ search, selectedHost, onSelectHost }} hosts={hostNames} />;
  return (
    <figure
      aria-label={t('map')}
      className={clsx(
        'grid',
        hostNames.length <= LARGE
          ? 'grid-cols-[repeat(auto-fill,14px)] gap-[3px]'
          : 'grid-cols-[repeat(auto-fill,minmax(6px,1fr))] gap-px sm:grid-cols-[repeat(auto-fill,minmax(8px,1fr))] sm:gap-0.5',
      )}
    >
      {hostNames.map((host) => (
        <Cell
          key={host}
          host={host}
          end={hostEnds.get(host)}
          hasHits={hitsByHost.has(host) || search.totals.has(host)}
        />
      ))}
    </figure>
  );
}

export function HostPills(props: { search: SearchState; hosts: string[] } & HostSelection): ReactNode {
  const t = useStrings();
  const format = useFormat();
  const { search, hosts, selectedHost, onSelectHost } = props;
  return (
    <ul className="flex flex-wrap gap-1">
      {hosts.map((host) => {
        const end = search.hostEnds.get(host);
        const hits = Math.max(search.hitsByHost.get(host) ?? 0, end?.hits ?? 0);
        const state = t('state', { state: end?.state ?? 'waiting' });
        return (
          <li key={host} className="flex min-w-0">
            <button
              type="button"
              title={end ? `${state} · ${format.duration(end.elapsedMs)}` : state}
              aria-label={`${host}, ${t('hits', { count: hits })}, ${state}`}
              aria-pressed={host === selectedHost}
              disabled={!hits || !onSelectHost}
              onClick={() => onSelectHost?.(host === selectedHost ? undefined : host)}
              className="flex h-6 min-w-0 items-center gap-1.5 rounded-md border px-2 text-xs enabled:hover:bg-hover aria-pressed:border-accent aria-pressed:bg-accent-soft"
            >
              <span
                className={clsx('size-2.5 shrink-0 rounded-[2px]', cellOf(end, hits > 0 || search.totals.has(host)))}
              />
              <span className="truncate font-medium">{host}</span>{' '}
              {hits > 0 && <span className="text-muted tabular-nums">{format.count(hits)}</span>}
            </button>
          </li>
        );
      })}
    </ul>
  );
}
