import type { Query } from '@fleetfind/contracts';
import { merge, type Draft } from './assemble';
import { Refusal } from './meaning';
import { namesOf } from './name-globs';
import { CONFIGURATION } from './vocabulary/file-kinds';

/** Where timestamped lines live: logs as they are written, and as rotation leaves them. */
const LIVE_LOGS = ['*.log', '*_log', '*.out', 'messages', 'secure', 'syslog'];
const ROTATED_LOGS = ['*.log.*', '*.log-*', '*_log-*', 'messages-*', 'secure-*', 'syslog.*'];
const IN_ETC = /^\/etc(?:\/|$)/;
const HOLDINGS_SIZE = 100 * 1024 ** 2;

const NAMES_LOGS = /log|\.out\b|messages|secure/i;

/** Whether a time that follows up on this search is that of its lines. It replaces a time that the search had. */
function isTimedByLines({ content, modifiedAfter, modifiedBefore, names, paths }: Query): boolean {
  if (!content || (modifiedAfter ?? modifiedBefore)) return false;
  if (content.since ?? content.until) return true;
  // Only logs have timestamped lines.
  return names
    ? [...names, ...(paths ?? [])].some((each) => NAMES_LOGS.test(each))
    : !paths?.every((path) => IN_ETC.test(path));
}

function placeTimes({ query, content, cues, nouns, openTimes }: Draft, searchesLines: boolean): void {
  const speaksOfFiles = nouns.has('file') || (cues.has('holding') && Boolean(query.names));
  const isAboutLines =
    searchesLines && !cues.has('modified') && (cues.has('lines') || cues.has('events') || !speaksOfFiles);
  for (const { time, text } of openTimes) {
    if (isAboutLines) merge(content, { since: time?.after, until: time?.before }, text);
    else merge(query, { modifiedAfter: time?.after, modifiedBefore: time?.before }, text);
  }
}

/** A program's logs are named after it or lie in a directory that is, which one path glob can say. */
function placeSubject({ query, subject, cues }: Draft): void {
  if (!subject || query.paths?.every((path) => path.toLowerCase().includes(subject))) return;
  const [place = '/var/log', ...others] = query.paths ?? [];
  const isLogs = cues.has('logs') || cues.has('events');
  if (isLogs && others.length === 0 && !query.maxDepth && /^[^*?.]{2,}$/.test(place))
    query.paths = [`${place}/**/*${subject}*`];
  else {
    const endings = query.names ? [{ part: 'suffix' as const, globs: query.names }] : [];
    query.names = namesOf([{ part: 'middle', globs: [`*${subject}*`] }, ...endings], subject);
  }
}

function widenLogs({ query, content, cues }: Draft): void {
  const hasWindow = Boolean(content.since ?? content.until);
  const namesNothing = !query.names && !query.paths && (hasWindow || query.follow || cues.has('events'));
  if (namesNothing || (hasWindow && cues.has('logs') && query.names?.join() === '*.log')) {
    query.names = query.follow ? LIVE_LOGS : [...LIVE_LOGS, ...ROTATED_LOGS];
  }
}

/** Everything in /etc is configuration, whatever its name ends in. */
function widenConfiguration({ query, content }: Draft): void {
  const isAllKinds = query.names?.join(' ') === CONFIGURATION;
  if (isAllKinds && content.pattern && query.paths?.every((path) => IN_ETC.test(path))) delete query.names;
}

function placeCounting({ query, content, cues }: Draft, searchesLines: boolean): void {
  if (cues.has('count') && searchesLines) content.count = true;
  else if (cues.has('count') && query.type !== 'directory') query.totals ??= { by: 'host' };
  if (query.sort && cues.has('one')) query.limit ??= 1;
  if (query.sort === 'largest' && query.type === 'directory') {
    // A directory's own size says nothing; what it holds does.
    query.totals = { by: 'directory' };
    for (const field of ['sort', 'limit', 'type'] as const) delete query[field];
  }
  // "What takes the space? The 5 largest" asks for files.
  if (query.totals?.by === 'directory' && query.limit) query.sort ??= 'largest';
  if (query.sort) delete query.totals;
  if (query.totals && cues.has('per-host')) query.totals = { by: 'host' };
  if (query.totals?.by === 'directory' && query.maxDepth) {
    query.totals.depth = query.maxDepth;
    delete query.maxDepth;
  }
  if (query.limit && cues.has('per-host')) {
    query.limitPerHost = query.limit;
    delete query.limit;
  }
}

/** "Old", "big" and the like are understood only beside a bound that says how old or how big. */
function placeVagueWords({ query, cues }: Draft, message: string): void {
  if (cues.has('big') && !query.minSize && !query.totals) query.sort ??= 'largest';
  const hasTime = query.modifiedAfter ?? query.modifiedBefore ?? query.changedAfter ?? query.sort ?? query.hash;
  const hasSize = query.maxSize ?? query.sort ?? query.empty;
  if ((cues.has('modified') && !hasTime) || (cues.has('small') && !hasSize)) throw new Refusal('vague', message);
}

/** In "no space left on db-1, the 5 largest files", the message is why one asks, and not what to look for. */
function placeComplaint({ query, content, cues }: Draft): void {
  if (!cues.has('complaint')) return;
  const { pattern = '' } = content;
  const weighsFiles = query.sort === 'largest' || Boolean(query.minSize ?? query.totals) || cues.has('big');
  if (weighsFiles && !query.names && /space/i.test(pattern)) delete content.pattern;
  else if (weighsFiles || (query.owner ?? query.group ?? query.perm ?? query.not))
    throw new Refusal('conflict', pattern);
  else cues.add('events');
}

/** Settles what depends on the request as a whole. `base` is the search that it refines, if any. */
export function complete(draft: Draft, base: Query | undefined, message: string): void {
  const { query, content, cues, action } = draft;
  placeComplaint(draft);
  const searchesLines = Boolean(content.pattern ?? base?.content);
  placeTimes(draft, Boolean(content.pattern) || (base !== undefined && isTimedByLines(base)));
  placeSubject(draft);
  if (!base) widenLogs(draft);
  widenConfiguration(draft);
  // "The top 10 files" are the largest, unless the request ranks them otherwise or is about their text or age.
  if (cues.has('top') && !base && !searchesLines && !query.modifiedAfter && !query.totals) query.sort ??= 'largest';
  placeVagueWords(draft, message);
  placeCounting(draft, searchesLines);
  if (searchesLines && query.type === 'any') delete query.type;
  // "Directories without an index.html" is about what they hold, and not about their names.
  // So is a size that no directory's own entry comes near.
  const isAboutHoldings = cues.has('lacking') || (query.minSize ?? 0) >= HOLDINGS_SIZE;
  if (isAboutHoldings && query.type === 'directory') throw new Refusal('inexpressible', message);
  const lacksText = !searchesLines && (Object.keys(content).length > 0 || cues.has('grep'));
  const needsFile = query.hash || action?.kind === 'preview' || action?.kind === 'download';
  if (lacksText || (needsFile && !base && !query.names && !query.paths)) throw new Refusal('incomplete', message);
}
