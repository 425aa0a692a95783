import { VERSION, type HostInfo } from '@fleetfind/contracts';
import { Tags, Unplug } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useFormat } from '../i18n/format';
import { useMessage } from '../i18n/use-message';
import { useCan } from '../session/session';
import { Badge } from '../ui/badge';
import { IconButton } from '../ui/button';
import { HostName } from '../ui/host-name';
import { Table, type Column } from '../ui/table';
import { ConcurrencyControl } from './concurrency-control';
import { LabelsDialog, RevokeDialog } from './host-dialogs';
import { labelTexts } from './label-texts';
import { useStrings } from './strings';

interface HostTableProps {
  hosts: HostInfo[] | undefined;
  failed: boolean;
  empty: string;
  reload: () => Promise<unknown>;
}

export function HostTable({ hosts, failed, empty, reload }: HostTableProps): ReactNode {
  const t = useStrings();
  const format = useFormat();
  const describe = useMessage();
  const can = useCan();
  const [open, setOpen] = useState<{ Dialog: typeof LabelsDialog; host: HostInfo }>();
  const live = (cell: (host: HostInfo) => ReactNode) => (host: HostInfo) =>
    host.online ? cell(host) : <span className="text-muted">—</span>;

  const columns: Column<HostInfo>[] = [
    {
      header: t('host'),
      cell: ({ name, roots, problem }) => (
        <div className="max-w-64">
          <HostName host={name} className="max-w-full" />
          <p title={roots.join('\n')} className="max-w-44 truncate pl-2.5 font-mono text-xs text-muted">
            {roots.join(' ')}
          </p>
          {problem && <p className="min-w-48 pl-2.5 text-xs text-bad">{describe(problem)}</p>}
        </div>
      ),
    },
    {
      header: t('state'),
      cell: ({ online, lastSeen }) => (
        <>
          <Badge tone={online ? 'good' : 'bad'}>{t(online ? 'online' : 'offline')}</Badge>
          {!online && lastSeen && <p className="text-xs whitespace-nowrap text-muted">{format.ago(lastSeen)}</p>}
        </>
      ),
    },
    {
      header: t('labels'),
      cell: ({ labels }) => (
        <div className="flex flex-wrap gap-1">
          {labelTexts(labels).map((label) => (
            <Badge key={label}>{label}</Badge>
          ))}
        </div>
      ),
    },
    {
      header: t('version'),
      cell: ({ version }) =>
        version === VERSION || !version ? (
          <span className="text-muted tabular-nums">{version}</span>
        ) : (
          <Badge tone="warn" title={t('otherVersion', { version: VERSION })}>
            {version} ≠ {VERSION}
          </Badge>
        ),
    },
    {
      header: t('index'),
      kind: 'number',
      cell: live(({ index }) => (
        <>
          {index.state === 'building' && <Badge tone="accent">{t('building')}</Badge>} {format.count(index.entries)}
        </>
      )),
    },
    { header: t('running'), kind: 'number', cell: live(({ running }) => running) },
    { header: t('queued'), kind: 'number', cell: ({ queued }) => queued },
    { header: t('load'), kind: 'number', cell: live(({ load }) => load.toFixed(2)) },
    {
      header: t('workers'),
      cell: (host) => (
        <div className="flex items-center gap-2 whitespace-nowrap">
          {can('limited-admin') ? <ConcurrencyControl host={host} reload={reload} /> : host.concurrency}
          {host.workers > 1 && <span className="text-xs text-muted">{t('processes', { count: host.workers })}</span>}
        </div>
      ),
    },
  ];
  const actions: Column<HostInfo> = {
    header: t('actions'),
    kind: 'actions',
    cell: (host) => (
      <>
        <IconButton
          icon={Tags}
          label={t('editLabels', { host: host.name })}
          onClick={() => setOpen({ Dialog: LabelsDialog, host })}
        />
        <IconButton
          icon={Unplug}
          label={t('revokeHost', { host: host.name })}
          onClick={() => setOpen({ Dialog: RevokeDialog, host })}
        />
      </>
    ),
  };
  return (
    <>
      <Table
        label={t('hosts')}
        columns={can('admin') ? [...columns, actions] : columns}
        rows={hosts}
        failed={failed}
        rowKey={({ name }) => name}
        empty={empty}
      />
      {open && <open.Dialog host={open.host} reload={reload} onClose={() => setOpen(undefined)} />}
    </>
  );
}
