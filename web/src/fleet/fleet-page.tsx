import { VERSION, type HostInfo } from '@fleetfind/contracts';
import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useFormat } from '../i18n/format';
import { useCan } from '../session/session';
import { Button } from '../ui/button';
import { FilterBox } from '../ui/filter-box';
import { ErrorNotice } from '../ui/notice';
import { Page, Section, Stats } from '../ui/page';
import { Segmented } from '../ui/segmented';
import { AddHostDialog } from './add-host-dialog';
import { HostTable } from './host-table';
import { labelTexts } from './label-texts';
import { RunningTurns } from './running-turns';
import { useStrings } from './strings';
import { useHosts } from './use-hosts';

const REFRESH_MS = 2_500;
const PAGE_SIZE = 50;

const needsAttention = ({ online, problem, version }: HostInfo): boolean =>
  !online || Boolean(problem) || version !== VERSION;

export function FleetPage(): ReactNode {
  const t = useStrings();
  const format = useFormat();
  const can = useCan();
  const { data, error, mutate } = useHosts(REFRESH_MS);
  const [filter, setFilter] = useState('');
  const [show, setShow] = useState<'all' | 'needAttention'>('all');
  const [limit, setLimit] = useState(PAGE_SIZE);
  const [adding, setAdding] = useState(false);

  const hosts = data?.hosts ?? [];
  const online = hosts.filter((host) => host.online);
  const words = filter.toLowerCase().split(/[\s,*]+/);
  const matching = (show === 'all' ? hosts : hosts.filter(needsAttention)).filter(({ name, labels }) => {
    const described = [name, ...labelTexts(labels)].join(' ').toLowerCase();
    return words.every((word) => described.includes(word));
  });
  const sum = (of: (host: HostInfo) => number): string =>
    format.count(online.reduce((total, host) => total + of(host), 0));

  const add = can('admin') && (
    <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      {t('addHost')}
    </Button>
  );
  const filters = (
    <>
      <FilterBox label={t('filter')} value={filter} onChange={setFilter} />
      <Segmented
        label={t('show')}
        value={show}
        onChange={setShow}
        options={[
          { value: 'all', label: t('all') },
          { value: 'needAttention', label: t('needAttention') },
        ]}
      />
    </>
  );
  return (
    <Page title={t('fleet')} description={t('about')} actions={add}>
      <ErrorNotice error={error} onRetry={mutate} />
      <Stats
        items={[
          { label: t('online'), value: `${format.count(online.length)} / ${format.count(hosts.length)}` },
          { label: t('needAttention'), value: format.count(hosts.filter(needsAttention).length) },
          { label: t('running'), value: sum(({ running }) => running) },
          { label: t('indexed'), value: sum(({ index }) => index.entries) },
        ].map((item) => (data ? item : { ...item, value: '—' }))}
      />
      <Section title={t('hosts')} actions={filters}>
        <HostTable
          hosts={data && matching.slice(0, limit)}
          failed={Boolean(error)}
          empty={t(hosts.length ? 'noneMatch' : 'noHosts')}
          reload={() => mutate()}
        />
        {matching.length > limit && (
          <Button className="self-center" onClick={() => setLimit(limit + PAGE_SIZE)}>
            {t('showMore', { count: Math.min(PAGE_SIZE, matching.length - limit) })}
          </Button>
        )}
      </Section>
      {can('limited-admin') && <RunningTurns refreshInterval={REFRESH_MS} />}
      {adding && <AddHostDialog hosts={hosts} onClose={() => setAdding(false)} />}
    </Page>
  );
}
