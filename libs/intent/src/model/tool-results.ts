import {
  isCovered,
  shorten,
  type HostInfo,
  type HostState,
  type Preview,
  type ResultEvent,
  type SearchReport,
} from '@fleetfind/contracts';
import { estimateTokens, takeWithin } from './token-budget';

const LINE_LENGTH = 500;
const LINES_PER_FILE = 20;

export interface SearchFindings extends Pick<
  SearchReport,
  'hits' | 'truncated' | 'hosts' | 'sample' | 'totals' | 'errors'
> {
  /** The computed summary, which names whatever was cut or not covered. */
  summary: string;
}

export interface SearchResult {
  total: number;
  truncated: boolean;
  coverage: { complete: boolean; hosts: Partial<Record<HostState, number>> };
  summary: string;
  hits: object[];
  hitsNotShown: number;
  totals?: object[];
  totalsNotShown?: number;
}

/** Fields are picked, not dropped, so that one added to hits later cannot carry contents to a model. */
function describeHit(hit: ResultEvent, withLines: boolean): object {
  const { host, file, fileBytes, kind, size, modified, owner, group, mode, target, sha256, matchCount, binary } = hit;
  const metadata = {
    host,
    file,
    fileBytes,
    kind,
    size,
    modified,
    owner,
    group,
    mode,
    target,
    sha256,
    matchCount,
    binary,
  };
  if (!withLines || !hit.matches) return metadata;
  const excerpt = (text: string): string => shorten(text, LINE_LENGTH);
  const matches = hit.matches.slice(0, LINES_PER_FILE).map(({ line, text, before, after }) => ({
    line,
    text: excerpt(text),
    before: before?.map(excerpt),
    after: after?.map(excerpt),
  }));
  return { ...metadata, matches, moreMatches: hit.moreMatches || hit.matches.length > matches.length };
}

/** A search as a model or an MCP client is told of it: always its counts and coverage, then the hits that fit. */
export function toSearchResult(findings: SearchFindings, tokens: number, withLines: boolean): SearchResult {
  const hosts: SearchResult['coverage']['hosts'] = {};
  for (const { state } of findings.hosts) hosts[state] = (hosts[state] ?? 0) + 1;
  const complete = !findings.errors.length && findings.hosts.every(({ state }) => isCovered(state));
  const result: SearchResult = {
    total: findings.hits,
    truncated: findings.truncated,
    coverage: { complete, hosts },
    summary: '',
    hits: [],
    hitsNotShown: findings.hits,
  };
  const tokensLeft = (): number => tokens - estimateTokens(result);
  result.summary = takeWithin(findings.summary.split('\n'), tokensLeft()).join('\n');

  const rows = findings.totals.flatMap(({ host, rows }) => rows.map((row) => ({ host, ...row })));
  if (rows.length) {
    result.totals = takeWithin(
      rows.sort((a, b) => b.bytes - a.bytes),
      tokensLeft(),
    );
    result.totalsNotShown = rows.length - result.totals.length;
  }
  const fit = (lines: boolean): object[] =>
    takeWithin(
      findings.sample.map((hit) => describeHit(hit, lines)),
      tokensLeft(),
    );
  const hits = fit(withLines);
  result.hits = hits.length ? hits : fit(false);
  result.hitsNotShown -= result.hits.length;
  return result;
}

export type ListedHost = Pick<HostInfo, 'name' | 'labels' | 'roots' | 'online'>;

export function toHostsResult(all: readonly ListedHost[], tokens: number): object {
  const hosts = takeWithin(
    all.map(({ name, labels, roots, online }) => ({ name, labels, roots, online })),
    tokens,
  );
  const online = all.filter((host) => host.online).length;
  return { total: all.length, online, hosts, hostsNotShown: all.length - hosts.length };
}

/** `nextLine` is where to read on; it is absent at the end of the file. */
export function toFileResult({ size, binary, lines: all, atEnd }: Preview, tokens: number): object {
  const described = all.map(({ line, text, cut }) => ({ line, text: shorten(text, tokens), cut }));
  const lines = described.slice(0, Math.max(1, takeWithin(described, tokens).length));
  const last = lines.at(-1);
  return { size, binary, lines, nextLine: last && (!atEnd || lines.length < all.length) ? last.line + 1 : undefined };
}
