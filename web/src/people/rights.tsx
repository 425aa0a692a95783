import type { Grant, Role } from '@fleetfind/contracts';
import { Folder, Server, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStrings as useAppStrings } from '../app/strings';
import { Badge } from '../ui/badge';
import { useStrings } from './strings';

const TONE = { viewer: 'neutral', searcher: 'accent', admin: 'warn' } as const;

export function RoleBadge({ role }: { role: Role }): ReactNode {
  return <Badge tone={TONE[role]}>{useAppStrings()('role', { role })}</Badge>;
}

export function Scope({ hosts, paths }: Pick<Grant, 'hosts' | 'paths'>): ReactNode {
  const t = useStrings();
  if (!hosts && !paths) return <span className="whitespace-nowrap text-muted">{t('everywhere')}</span>;
  return (
    <div className="flex min-w-40 flex-col gap-0.5">
      {hosts && <Limit icon={Server} label={t('hosts')} items={hosts} />}
      {paths && <Limit icon={Folder} label={t('paths')} items={paths} />}
    </div>
  );
}

function Limit({ icon: Icon, label, items }: { icon: LucideIcon; label: string; items: string[] }): ReactNode {
  return (
    <div className="flex gap-1.5 font-mono text-xs/5">
      <Icon className="mt-0.75 size-3.5 shrink-0 text-muted" />
      <ul aria-label={label} className="flex min-w-0 flex-wrap gap-x-3 wrap-anywhere">
        {[...new Set(items)].map((item) => (
          <li key={item}>{item}</li>
        ))}
      </ul>
    </div>
  );
}
