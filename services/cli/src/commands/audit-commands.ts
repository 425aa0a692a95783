import { withQuery } from '@fleetfind/client';
import type { AuditEntry, AuditFilter, AuditPage, ExportFormat, Percentiles, Usage } from '@fleetfind/contracts';
import type { Command } from 'commander';
import { connect, localWording } from '../connect';
import { addDestinationFlags, formatFlag, jsonFlag, type DestinationFlags } from '../flags/output-flags';
import { time, wholeNumber } from '../flags/values';
import { printJson, tell } from '../terminal/output';
import { localTime, printTable, type Columns } from '../terminal/table';

type AuditFlags = AuditFilter & DestinationFlags & { limit: number; format?: ExportFormat; json?: boolean };

const PAGE = 1_000;

const AUDIT_COLUMNS: Columns<AuditEntry> = {
  TIME: ({ time }) => localTime(time),
  ACTOR: ({ actor }) => actor,
  ACTION: ({ action }) => action,
  DETAILS: ({ details }) => JSON.stringify(details),
};

const spread = (times?: Percentiles): string | undefined =>
  times && `${Math.round(times.median)}/${Math.round(times.p95)}`;

const USAGE_COLUMNS: Columns<Usage['days'][number]> = {
  DATE: ({ date }) => date,
  SEARCHES: ({ searches }) => searches,
  EMPTY: ({ empty }) => empty,
  HITS: ({ hits }) => hits,
  OPENED: ({ opened }) => opened,
  COPIED: ({ copied }) => copied,
  'MS (MEDIAN/P95)': ({ durationMs }) => spread(durationMs),
  'FIRST HIT MS': ({ firstHitMs }) => spread(firstHitMs),
};

async function audit({ limit, format, json, output, force, ...filter }: AuditFlags): Promise<void> {
  const client = await connect();
  if (format || output) {
    const { copyTo, openExport } = await import('../files/destination');
    const destination = await openExport(`fleetfind-audit.${format ?? 'csv'}`, { output, force });
    return copyTo(destination, () => client.open('GET', withQuery('/api/audit/export', { ...filter, format })));
  }
  const entries: AuditEntry[] = [];
  let cursor: string | undefined;
  do {
    const path = withQuery('/api/audit', { ...filter, cursor, limit: Math.min(PAGE, limit - entries.length) });
    const page = await client.request<AuditPage>('GET', path);
    entries.push(...page.entries);
    cursor = page.next;
  } while (cursor && entries.length < limit);
  await printTable(entries, AUDIT_COLUMNS, json);
  if (cursor) tell(`These are the newest ${entries.length}. Raise --limit, or export them all with --format.`, 'dim');
}

export function addAuditCommands(program: Command): void {
  const command = program
    .command('audit')
    .description('Read or export the audit trail, newest first')
    .option('--category <name>', 'administration, sign-in, refusal, search, file or usage')
    .option('--actor <name>', 'what this user did')
    .option('--action <action>', 'such as file.download, or file')
    .option('--text <text>', 'text that an entry must hold')
    .option('--since <time>', '3d, 14:00, "2026-05-01 14:00" or an ISO instant', time)
    .option('--until <time>', 'likewise', time)
    .option('--limit <n>', 'entries to list; an export has them all', wholeNumber, 100)
    .addOption(jsonFlag().conflicts(['format', 'output']))
    .addOption(formatFlag());
  addDestinationFlags(command, 'stdout, or a new file on a terminal').action(audit);

  program
    .command('usage')
    .description('Show searches, hits and response times by day')
    .option('--days <n>', 'how far back', wholeNumber, 7)
    .addOption(jsonFlag('all the figures as JSON'))
    .action(async ({ days, json }: { days: number; json?: boolean }) => {
      const path = withQuery('/api/usage', { days, timeZone: localWording().timeZone });
      const usage = await (await connect()).request<Usage>('GET', path);
      await (json ? printJson(usage) : printTable([...usage.days, { ...usage.total, date: 'total' }], USAGE_COLUMNS));
    });
}
