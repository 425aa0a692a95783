import { clsx } from 'clsx';
import { ChartPie, Clock, GitCompareArrows, HardDrive, ScrollText, TextSearch } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useHosts } from '../fleet/use-hosts';
import { useCan } from '../session/session';
import { ask } from './conversation';
import { useStrings } from './strings';

const EXAMPLES = [
  { name: 'recent', icon: Clock, requires: 'viewer' },
  { name: 'content', icon: TextSearch, requires: 'searcher' },
  { name: 'largest', icon: HardDrive, requires: 'viewer' },
  { name: 'logs', icon: ScrollText, requires: 'searcher' },
  { name: 'compare', icon: GitCompareArrows, requires: 'searcher' },
  { name: 'usage', icon: ChartPie, requires: 'viewer' },
] as const;

export function Welcome(): ReactNode {
  const t = useStrings();
  const can = useCan();
  const hosts = useHosts(10_000).data?.hosts;
  const online = hosts?.filter((host) => host.online).length ?? 0;
  return (
    <div className="m-auto w-full max-w-3xl py-4">
      <h1 className="text-center text-2xl font-semibold tracking-tight md:text-3xl">{t('welcome')}</h1>
      <div className="mt-3 flex h-7 justify-center">
        {hosts && (
          <Link
            href="/fleet"
            className="flex items-center gap-2 rounded-full border px-3 text-sm text-muted hover:bg-sunken"
          >
            <span
              className={clsx(
                'size-2 rounded-full',
                online && online === hosts.length ? 'bg-fill-good' : 'bg-fill-warn',
              )}
            />
            {hosts.length ? t('fleetState', { online, total: hosts.length }) : t('noHosts')}
          </Link>
        )}
      </div>
      <ul aria-label={t('examples')} className="mt-8 grid gap-2.5 sm:grid-cols-2 lg:grid-cols-3">
        {EXAMPLES.filter(({ requires }) => can(requires)).map(({ name, icon: Icon }) => (
          <li key={name} className="flex">
            <button
              type="button"
              onClick={() => ask({ message: t(name) })}
              className="card flex w-full flex-col gap-1.5 p-3.5 text-left text-sm transition-colors hover:border-line-strong hover:bg-sunken"
            >
              <span className="flex items-center gap-2 text-xs font-medium text-muted">
                <Icon className="size-3.5 text-accent" />
                {t(`${name}Topic`)}
              </span>
              {t(name)}
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}
