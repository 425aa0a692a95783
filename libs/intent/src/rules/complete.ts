import type { Query } from '@fleetfind/contracts';
import { merge, type Draft } from './assemble';
import { Refusal } from './meaning';
import { namesOf } from './name-globs';

/** Where timestamped lines live: logs as they are written, and as rotation leaves them. */
const LIVE_LOGS = ['*.log', '*_log', '*.out', 'messages', 'secure', 'syslog'];
const ROTATED_LOGS = ['*.log.*', '*.log-*', '*_log-*', 'messages-*', 'secure-*', 'syslog.*'];

function placeTimes({ query, content, cues, nouns, openTimes }: Draft, searchesLines: boolean): void {
  const isAboutLines = searchesLines && !cues.has('modified') && (cues.has('lines') || !nouns.has('file'));
  for (const { time, text } of openTimes) {
    if (isAboutLines) merge(content, { since: time?.after, until: time?.before }, text);
    else merge(query, { modifiedAfter: time?.after, modifiedBefore: time?.before }, text);
  }
}

/** A program's logs are named after it or lie in a directory that is, which one path glob can say. */
function placeSubject({ query, subject, cues }: Draft): void {
  if (!subject || query.paths?.every((path) => path.toLowerCase().includes(subject))) return;
  const isLogs = cues.has('logs') || cues.has('lines');
  if (isLogs && (query.paths ?? ['/var/log']).join() === '/var/log') query.paths = [`/var/log/*${subject}*`];
  else {
    const endings = query.names ? [{ part: 'suffix' as const, globs: query.names }] : [];
    query.names = namesOf([{ part: 'middle', globs: [`*${subject}*`] }, ...endings], subject);
  }
}

function widenLogs({ query, content, cues }: Draft): void {
  const hasWindow = Boolean(content.since ?? content.until);
  const namesNothing = !query.names && !query.paths && (hasWindow || query.follow || cues.has('lines'));
  if (namesNothing || (hasWindow && cues.has('logs') && query.names?.join() === '*.log')) {
    query.names = query.follow ? LIVE_LOGS : [...LIVE_LOGS, ...ROTATED_LOGS];
  }
}

/** Settles what depends on the request as a whole. `base` is the search that it refines, if any. */
export function complete(draft: Draft, base: Query | undefined, message: string): void {
  const { query, content, cues } = draft;
  const searchesLines = Boolean(content.pattern ?? base?.content);
  placeTimes(draft, base?.content && !content.pattern ? !base.modifiedAfter && !base.modifiedBefore : searchesLines);
  placeSubject(draft);
  if (!base) widenLogs(draft);
  if (cues.has('count') && searchesLines) {
    content.count = true;
    if (query.totals?.by === 'host') delete query.totals;
  } else if (cues.has('count') && query.type !== 'directory') query.totals ??= { by: 'host' };
  if (query.totals && query.maxDepth) {
    query.totals.depth = query.maxDepth;
    if (!cues.has('count')) delete query.maxDepth;
    else delete query.totals.depth;
  }
  // "What takes the space: the 5 largest" asks for files.
  if (query.sort) delete query.totals;
  if (searchesLines && query.type === 'any') delete query.type;
  const hasTime = query.modifiedAfter ?? query.modifiedBefore ?? query.changedAfter ?? query.sort ?? query.hash;
  if (cues.has('modified') && !hasTime) throw new Refusal('vague', message);
  const lacksText = !searchesLines && (Object.keys(content).length > 0 || cues.has('grep'));
  const lacksFile =
    (query.hash || draft.action?.kind === 'preview' || draft.action?.kind === 'download') &&
    !base &&
    !query.names &&
    !query.paths;
  if (lacksText || lacksFile) throw new Refusal('incomplete', message);
}
