import { withQuery } from '@fleetfind/client';
import type { Percentiles, Usage } from '@fleetfind/contracts';
import { useState, type ReactNode } from 'react';
import { timeZone, useFormat } from '../i18n/format';
import { useApi } from '../session/api';
import { HostName } from '../ui/host-name';
import { ErrorNotice, Loading, Notice } from '../ui/notice';
import { Page, Section, Stats } from '../ui/page';
import { Segmented } from '../ui/segmented';
import { Table, type Column } from '../ui/table';
import { visibleText } from '../ui/visible-text';
import { useStrings } from './strings';
import { UsageCharts } from './usage-charts';

const PERIOD_DAYS = [7, 30, 90];

export function UsagePage(): ReactNode {
  const t = useStrings();
  const [days, setDays] = useState('30');
  const { data, error, mutate } = useApi<Usage>(withQuery('/api/usage', { days, timeZone }), {
    keepPreviousData: true,
  });
  const options = PERIOD_DAYS.map((option) => ({ value: String(option), label: t('days', { days: String(option) }) }));
  return (
    <Page
      title={t('usage')}
      description={t('usageHint')}
      actions={<Segmented label={t('period')} value={days} options={options} onChange={setDays} />}
    >
      <ErrorNotice error={error} onRetry={mutate} />
      {data ? <Figures usage={data} /> : !error && <Loading />}
    </Page>
  );
}

function Figures({ usage }: { usage: Usage }): ReactNode {
  const t = useStrings();
  const format = useFormat();
  const { total, files, keptSince } = usage;
  const median = (times?: Percentiles): string => (times ? format.duration(times.median) : '–');
  const stats = [
    { label: t('searches'), value: format.count(total.searches) },
    { label: t('foundNothing'), value: format.count(total.empty) },
    { label: t('hits'), value: format.count(total.hits) },
    { label: t('used'), value: format.count(total.opened + total.copied) },
    { label: t('duration'), value: median(total.durationMs) },
    { label: t('firstHit'), value: median(total.firstHitMs) },
  ];
  const columns: Column<Usage['files'][number]>[] = [
    { header: t('host'), cell: ({ host }) => <HostName host={host} /> },
    {
      header: t('file'),
      className: 'w-full min-w-32 font-mono text-xs wrap-anywhere',
      cell: ({ file }) => visibleText(file),
    },
    { header: t('opened'), kind: 'number', cell: ({ opened }) => format.count(opened) },
    { header: t('copied'), kind: 'number', cell: ({ copied }) => format.count(copied) },
  ];
  return (
    <>
      {keptSince && <Notice>{t('keptSince', { time: format.dateTime(keptSince) })}</Notice>}
      <Stats items={stats} />
      <UsageCharts usage={usage} />
      <Section title={t('files')}>
        <Table
          label={t('files')}
          columns={columns}
          rows={files}
          rowKey={({ host, file }) => `${host}:${file}`}
          empty={t('nothingYet')}
        />
      </Section>
    </>
  );
}
