import { hostsWithout, type FileComparison, type FileVersion } from '@fleetfind/client';
import { FileDiff, FileText } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { SearchViewProps } from '../turn/search-view';
import { Badge, type Tone } from '../ui/badge';
import { Button } from '../ui/button';
import { HostName } from '../ui/host-name';
import { visibleText } from '../ui/visible-text';
import { CopyDiff } from './copy-diff';
import { useStrings } from './strings';

const HOSTS_LISTED = 12;

interface HostGroupProps {
  label: string;
  tone: Tone;
  hosts: string[];
  children?: ReactNode;
}

function HostGroup({ label, tone, hosts, children }: HostGroupProps): ReactNode {
  const t = useStrings();
  const [all, setAll] = useState(false);
  if (!hosts.length) return null;
  return (
    <div className="flex min-h-7 flex-wrap items-center gap-x-3 gap-y-1 text-xs">
      <Badge tone={tone}>
        {label} · {t('hostCount', { count: hosts.length })}
      </Badge>
      {hosts.slice(0, all ? undefined : HOSTS_LISTED).map((host) => (
        <HostName key={host} host={host} />
      ))}
      {!all && hosts.length > HOSTS_LISTED && (
        <Button size="sm" variant="ghost" onClick={() => setAll(true)}>
          {t('moreHosts', { count: hosts.length - HOSTS_LISTED })}
        </Button>
      )}
      {children && <span className="ml-auto flex items-center gap-1">{children}</span>}
    </div>
  );
}

interface ComparedFileProps extends Pick<SearchViewProps, 'search' | 'running' | 'openFile'> {
  comparison: FileComparison;
  /** Shows its first diff without being asked. */
  leading: boolean;
}

export function ComparedFile({ comparison, leading, search, running, openFile }: ComparedFileProps): ReactNode {
  const t = useStrings();
  const { file, versions, hasMajority, holders } = comparison;
  const { lacking, unknown } = hostsWithout(search, comparison);
  const [chosen, setChosen] = useState<Record<string, boolean>>({});
  const [usual, ...others] = versions;
  if (!usual) return null;

  const hostsOf = ({ copies }: FileVersion): string[] => copies.map(({ host }) => host);
  const openButton = ({ sha256, copies }: FileVersion): ReactNode => (
    <>
      <code title={`SHA-256 ${sha256}`} className="mr-1 font-mono text-muted max-sm:hidden">
        {sha256.slice(0, 8)}
      </code>
      <Button size="sm" variant="ghost" icon={FileText} onClick={() => openFile(copies[0])}>
        {t('open')}
      </Button>
    </>
  );
  const usualLabel = others.length ? t(hasMajority ? 'majority' : 'reference') : t('present');

  return (
    <li className="flex flex-col gap-1.5 border-t px-4 py-3">
      <div className="flex flex-wrap items-center gap-2">
        <span className="min-w-0 font-mono text-sm font-medium wrap-anywhere">{visibleText(file)}</span>
        <span className="text-xs text-muted">
          {others.length ? t('versions', { count: versions.length }) : t('sameOn', { count: holders })}
        </span>
      </div>
      <HostGroup label={usualLabel} tone={hasMajority ? 'good' : 'neutral'} hosts={hostsOf(usual)}>
        {openButton(usual)}
      </HostGroup>
      {others.map((odd, at) => {
        // Until every host has answered, the majority may still change.
        const shown = chosen[odd.sha256] ?? (leading && !at && !running);
        const toggle = (): void => setChosen({ ...chosen, [odd.sha256]: !shown });
        return (
          <div key={odd.sha256} className="flex flex-col gap-1.5">
            <HostGroup label={t('differs')} tone="warn" hosts={hostsOf(odd)}>
              <Button size="sm" variant="ghost" icon={FileDiff} aria-pressed={shown} onClick={toggle} className="mr-1">
                {t('showDiff')}
              </Button>
              {openButton(odd)}
            </HostGroup>
            {shown && <CopyDiff usual={usual.copies[0]} odd={odd.copies[0]} />}
          </div>
        );
      })}
      <HostGroup label={t('missing')} tone="bad" hosts={lacking} />
      <HostGroup label={t('notKnown')} tone="neutral" hosts={unknown} />
    </li>
  );
}
