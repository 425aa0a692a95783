import type {
  Action,
  HostEvent,
  LinesEvent,
  Match,
  Planner,
  ProgressEvent,
  Query,
  ResultEvent,
  ToolCallEvent,
  TotalsEvent,
  TotalsRow,
} from '@fleetfind/contracts';

/** What one search keeps. Whatever comes beyond is counted, and an export still has it. */
export const KEPT = {
  hits: 400_000,
  lines: 200_000,
  lineCharacters: 40_000_000,
  followedLines: 20_000,
  totalsRows: 300_000,
} as const;

export interface FoundLine {
  host: string;
  file: string;
  fileBytes?: string;
  match: Match;
  /** Epoch milliseconds of the log entry that the line belongs to. */
  time?: number;
}

/** Its arrays and maps only grow, and in place; the object itself is replaced by each batch that touches it. */
export interface SearchState {
  searchId: string;
  query: Query;
  planner: Planner;
  action?: Action;
  /** Every targeted host. */
  hostNames: string[];
  progress?: ProgressEvent;
  /** The hosts that have ended. */
  hostEnds: Map<string, HostEvent>;
  /** In order of arrival. A `lines` event adds to its hit's `matches`. */
  hits: ResultEvent[];
  /** Counts include what was not kept. */
  hitCount: number;
  hitsByHost: Map<string, number>;
  /** Every matching line, in order of arrival. With `follow`, the oldest are dropped from the front. */
  lines: FoundLine[];
  lineCount: number;
  totals: Map<string, TotalsRow[]>;
  totalsRowCount: number;
  /** The reducer's own books. */
  ledger: { hitsByFile: Map<string, ResultEvent>; lines: number; characters: number };
}

export type SearchEvent = ProgressEvent | ResultEvent | LinesEvent | TotalsEvent | HostEvent;

export function startSearch({ searchId, args, planner, action, hosts }: ToolCallEvent): SearchState {
  return {
    searchId,
    query: args,
    planner,
    action,
    hostNames: hosts,
    hostEnds: new Map(),
    hits: [],
    hitCount: 0,
    hitsByHost: new Map(),
    lines: [],
    lineCount: 0,
    totals: new Map(),
    totalsRowCount: 0,
    ledger: { hitsByFile: new Map(), lines: 0, characters: 0 },
  };
}

const fileKey = ({ host, file, fileBytes }: ResultEvent | LinesEvent): string => `${host}:${fileBytes ?? file}`;
const lengthOf = (lines: string[] = []): number => lines.reduce((sum, line) => sum + line.length, 0);

function addLines(search: SearchState, event: ResultEvent | LinesEvent, hit: ResultEvent | undefined): void {
  const { host, file, fileBytes, matches = [] } = event;
  const { ledger, lines, query } = search;
  search.lineCount += matches.length;
  for (const match of matches) {
    const fits = ledger.lines < KEPT.lines && ledger.characters < KEPT.lineCharacters;
    const time = match.time ? Date.parse(match.time) : undefined;
    if (fits || query.follow) lines.push({ host, file, fileBytes, match, time });
    if (fits) {
      ledger.lines++;
      ledger.characters += match.text.length + lengthOf(match.before) + lengthOf(match.after);
      hit?.matches?.push(match);
    } else if (hit) hit.moreMatches = true;
  }
  // Dropping many at a time keeps the cost of a line constant.
  if (query.follow && lines.length > KEPT.followedLines * 1.25) lines.splice(0, lines.length - KEPT.followedLines);
}

/** Equal texts become one string, which leaves the collector less to copy while hits pile up. */
function shareTexts(hit: ResultEvent, previous = hit): void {
  if (hit.host === previous.host) hit.host = previous.host;
  if (hit.changed === previous.changed) hit.changed = previous.changed;
  if (hit.modified === hit.changed) hit.modified = hit.changed;
}

function addHit(search: SearchState, event: ResultEvent): void {
  shareTexts(event, search.hits.at(-1));
  search.hitCount++;
  search.hitsByHost.set(event.host, (search.hitsByHost.get(event.host) ?? 0) + 1);
  const kept = search.hits.length < KEPT.hits;
  if (!search.query.content && !search.query.follow) {
    if (kept) search.hits.push(event);
    return;
  }
  const hit = kept ? { ...event, matches: [] } : undefined;
  if (hit) {
    search.hits.push(hit);
    search.ledger.hitsByFile.set(fileKey(hit), hit);
  }
  addLines(search, event, hit);
}

function addTotals(search: SearchState, { host, rows }: TotalsEvent): void {
  const kept = search.totals.get(host) ?? [];
  search.totals.set(host, kept);
  for (const row of rows) if (search.totalsRowCount++ < KEPT.totalsRows) kept.push(row);
}

export function applySearchEvent(search: SearchState, event: SearchEvent): void {
  if (event.type === 'result') addHit(search, event);
  else if (event.type === 'lines') addLines(search, event, search.ledger.hitsByFile.get(fileKey(event)));
  else if (event.type === 'totals') addTotals(search, event);
  else if (event.type === 'host') search.hostEnds.set(event.host, event);
  else if (event.type === 'progress') search.progress = event;
}
