import type { SearchReport, Sort, TotalsRow } from '@fleetfind/contracts';
import { filesMayBeCut, hasGaps, hostsThatFinished } from './coverage';
import { describeCriteria } from './criteria';
import { formatBytes, formatCount } from './figures';
import { printable } from './printable';
import { describeVersions } from './versions';
import type { Voice } from './voice';
import { suggestWiderSearch } from './wider-search';

const CLUSTERS_NAMED = 3;
const ROWS_NAMED = 5;

function shareOfHosts(count: number, { hosts }: SearchReport, { words }: Voice): string {
  return count === hosts.length ? words.hosts(count) : words.someHosts(count, hosts.length);
}

function describeNothing(report: SearchReport, voice: Voice): string[] {
  const { words } = voice;
  const lookedFor = words.lookedFor(describeCriteria(report.query, voice));
  if (!hostsThatFinished(report).length) return [voice.line(words.nothingSearched, lookedFor)];
  if (report.query.follow) return [voice.line(words.followedNothing, lookedFor)];
  const wider = suggestWiderSearch(report.query, voice);
  const incomplete = hasGaps(report) || report.errors.length > 0;
  return [voice.line(incomplete ? words.noMatchWithGaps : words.noMatch, lookedFor, wider && words.widen(wider))];
}

function describeTotals(report: SearchReport, voice: Voice): string[] {
  const { words } = voice;
  const usage = ({ bytes, files }: Omit<TotalsRow, 'path'>): string =>
    words.usage(formatBytes(bytes), words.things(files, 'file'));
  const rows = report.totals.flatMap(({ host, rows }) => rows.map((row) => ({ host, ...row })));
  if (!rows.length) return describeNothing(report, voice);
  if (report.query.totals?.by === 'directory') {
    const largest = rows.sort((a, b) => b.bytes - a.bytes).slice(0, ROWS_NAMED);
    const describe = (row: TotalsRow & { host: string }): string =>
      words.aside(printable(`${row.host}:${row.path}`), usage(row));
    const { fullestDirectory } = report;
    return [
      words.largestDirectories(words.list(largest.map(describe), 0)),
      ...(fullestDirectory ? [words.fullestDirectory(describe(fullestDirectory))] : []),
    ];
  }
  const sum = (parts: Omit<TotalsRow, 'path'>[]): Omit<TotalsRow, 'path'> => ({
    files: parts.reduce((total, { files }) => total + files, 0),
    bytes: parts.reduce((total, { bytes }) => total + bytes, 0),
  });
  const hosts = report.totals.map(({ host, rows }) => ({ host, ...sum(rows) })).sort((a, b) => b.bytes - a.bytes);
  return [
    voice.line(
      words.usageInAll(usage(sum(hosts)), shareOfHosts(hosts.length, report, voice)),
      hosts.length > 1 && words.byHost(voice.list(hosts, ROWS_NAMED, (row) => words.aside(row.host, usage(row)))),
    ),
  ];
}

function describeCount(report: SearchReport, voice: Voice): string {
  const { words } = voice;
  const { content, follow, sort, type } = report.query;
  const things = words.things(report.hits, type ?? 'file');
  const lines = words.lines(report.lines);
  const hosts = shareOfHosts(report.hosts.filter(({ hits }) => hits).length, report, voice);
  if (follow) return words.followed(lines, things, hosts);
  if (sort) return words.ranked(sort, things, hosts);
  if (!content) return words.found(things, hosts);
  if (content.absent) return words.foundWithout(things, hosts);
  if (content.count) return words.counted(lines, things, hosts, !hasGaps(report) && !filesMayBeCut(report));
  return words.foundLines(lines, things, hosts);
}

function describeFirst(sort: Sort, { sample: [first] }: SearchReport, voice: Voice): string | undefined {
  if (!first) return undefined;
  const measure = sort === 'largest' || sort === 'smallest' ? formatBytes(first.size) : voice.time(first.modified);
  return voice.words.first(sort, voice.words.aside(printable(`${first.host}:${first.file}`), measure));
}

function describeClusters(report: SearchReport, voice: Voice): string {
  const { words } = voice;
  const withHits = (name: string, hits: number): string => words.aside(printable(name), formatCount(hits));
  const hosts = report.hosts.filter(({ hits }) => hits).sort((a, b) => b.hits - a.hits || (a.host < b.host ? -1 : 1));
  const directories = report.directories.slice(0, CLUSTERS_NAMED);
  const [top] = directories;
  const described = directories.map(({ path, hits }) => withHits(path, hits));
  return voice.line(
    report.hosts.length > 1 &&
      words.byHost(voice.list(hosts, CLUSTERS_NAMED, ({ host, hits }) => withHits(host, hits))),
    top?.hits === report.hits
      ? words.allIn(printable(top.path))
      : top && top.hits > 1 && words.byDirectory(words.list(described, 0)),
  );
}

/** What a search found, or with no hits what it looked for. */
export function describeFindings(report: SearchReport, voice: Voice): string[] {
  const { totals, sort, hash } = report.query;
  if (totals) return describeTotals(report, voice);
  if (!report.hits) return describeNothing(report, voice);
  const detail = sort ? describeFirst(sort, report, voice) : !hash && describeClusters(report, voice);
  return [voice.line(describeCount(report, voice), detail), ...(hash ? describeVersions(report, voice) : [])];
}
