import type { Hit } from '@fleetfind/contracts';
import { ENTRY_TYPES, type EntryType } from '../names/segment';
import { joinPath, toText, type BytePath } from '../paths/byte-path';
import { chunkOf, type HitChunk } from '../results/hit-chunk';
import { passes } from '../results/metadata-filter';
import { toHit, wholeMs } from '../results/to-hit';
import { isGone, typeOfMode } from '../sys/directory-cursor';
import { groupsOf, placeOf, shownPath, type EntryGroup, type Place } from './entry-batch';
import type { Findings, JobContext, JobOf, ResultOf, StatJob, UsageResult } from './jobs';

const CHUNK_HITS = 500;
const CHUNK_PATH_LENGTH = 60_000;
const BLOCK_BYTES = 512;
const FEW_ENTRIES_BYTES = 160;
const PEEK_COST = 3;
const LATELY_MS = 7 * 24 * 3_600_000;

/** Called with the entry's status in the cursor. Returning false ends the job. */
type Visitor = (group: EntryGroup, name: BytePath, type: EntryType) => boolean;

/** An error code, if a directory cannot tell. Leaves the cursor as it was. */
function isEmpty({ cursor }: JobContext, directory: BytePath, name: BytePath, type: EntryType): boolean | string {
  if (type !== ENTRY_TYPES.directory) return type === ENTRY_TYPES.file && cursor.status.size === 0;
  let empty = true;
  const unlisted =
    cursor.enter(joinPath(directory, name), 'list') ??
    cursor.list(
      () => (empty = false),
      () => empty,
    );
  return cursor.enter(directory, 'stat') ?? cursor.stat(name) ?? (empty ? (unlisted ?? true) : false);
}

/** Visits the entries that pass the filter now. */
function statEntries(
  context: JobContext,
  { batch, filter }: StatJob,
  visit: Visitor,
  wanted = (): boolean => true,
): Findings {
  const { cursor, proceed } = context;
  const findings: Findings = { unreadable: [], lively: [] };
  const lately = Date.now() - LATELY_MS;
  const isWanted = (position: number): boolean => {
    if (cursor.status.mtimeMs > lately && findings.lively.at(-1) !== position) findings.lively.push(position);
    return passes(filter, cursor.status) && wanted();
  };
  // Where few entries pass, ruling one out by its path is cheaper than opening its directory.
  let peekCredit = 3 * PEEK_COST;
  const groups = groupsOf(batch);
  for (let position = 0; position < groups.length; position++) {
    const group = groups[position]!;
    const { directory, entries } = group;
    let isEntered = false;
    for (let start = 1, end = 0; start < entries.length; start = end + 2) {
      if (!proceed()) return findings;
      end = entries.indexOf('\0', start);
      if (!isEntered && peekCredit > 0 && entries.length < FEW_ENTRIES_BYTES) {
        const isRuledOut = !cursor.peek(directory, entries, start, end) && !isWanted(position);
        peekCredit += isRuledOut ? 1 : -PEEK_COST;
        if (isRuledOut) continue;
      }
      let error: string | undefined = isEntered ? undefined : cursor.enter(directory, 'stat');
      isEntered = !error;
      error ??= cursor.stat(entries, start, end);
      if (!error) {
        const type = typeOfMode(cursor.status.mode);
        if (!isWanted(position) || !filter.types.includes(type)) continue;
        const name = entries.slice(start, end);
        const empty = filter.empty === undefined ? undefined : isEmpty(context, directory, name, type);
        if (typeof empty === 'string') error = empty;
        else if (empty === filter.empty && !visit(group, name, type)) return findings;
      }
      if (!error) continue;
      isEntered = false;
      if (!isGone(error)) findings.unreadable.push(placeOf(group, entries.slice(start, end)).path);
    }
  }
  return findings;
}

export function makeHits(context: JobContext, job: JobOf<'hits'>): ResultOf<'hits'> {
  const { cursor } = context;
  const { cutoff } = job;
  const chunks: HitChunk[] = [];
  let hits: Hit[] = [];
  let pathLength = 0;
  let room = job.most;
  const seal = (): void => {
    if (hits.length) chunks.push(chunkOf(hits));
    hits = [];
    pathLength = 0;
  };
  const behindCutoff = (): number =>
    cutoff
      ? cursor.status.size * cutoff.sizeWeight + wholeMs(cursor.status.mtimeMs) * cutoff.timeWeight - cutoff.rank
      : -1;
  const visit: Visitor = (group, name, type) => {
    const { path } = placeOf(group, name);
    if (cutoff && behindCutoff() === 0 && toText(path) > cutoff.file) return true;
    const target = type === ENTRY_TYPES.symlink ? cursor.readLink(name) : undefined;
    hits.push(toHit(path, cursor.status, target === undefined ? undefined : { target: toText(target) }));
    pathLength += path.length + (target?.length ?? 0);
    if (hits.length === CHUNK_HITS || pathLength > CHUNK_PATH_LENGTH) seal();
    return --room > 0;
  };
  const findings = statEntries(context, job, visit, () => behindCutoff() <= 0);
  seal();
  return { value: chunks, ...findings };
}

export function filterEntries(context: JobContext, job: JobOf<'filter'>): ResultOf<'filter'> {
  const value: Place[] = [];
  return { value, ...statEntries(context, job, (group, name) => value.push(placeOf(group, name)) > 0) };
}

/** The ancestor of `path` that lies `depth` levels below `start`, or `path` itself if it is not that deep. */
function rowOf(start: BytePath, path: BytePath, depth: number): BytePath {
  let end = start.length;
  for (let level = 0; level < depth && end >= 0; level++) end = path.indexOf('/', end + 1);
  return end < 0 ? path : path.slice(0, end);
}

export function measureUsage(context: JobContext, job: JobOf<'usage'>): ResultOf<'usage'> {
  const { cursor } = context;
  const value: UsageResult = { rows: new Map(), linked: [] };
  let lastGroup: EntryGroup | undefined;
  let groupRow = '';
  const findings = statEntries(context, job, (group, name, type) => {
    const { start, directory } = group;
    if (group !== lastGroup) {
      const isStart = directory.length < start.realPath.length;
      groupRow = isStart ? start.path : rowOf(start.path, shownPath(start, directory), job.depth);
      lastGroup = group;
    }
    const isDirectory = type === ENTRY_TYPES.directory;
    const row = isDirectory ? rowOf(start.path, placeOf(group, name).path, job.depth) : groupRow;
    const bytes = cursor.status.blocks * BLOCK_BYTES;
    if (!isDirectory && cursor.status.nlink > 1)
      return value.linked.push([cursor.exactInode(), start.path, row, bytes]) > 0;
    let rows = value.rows.get(start.path);
    if (!rows) value.rows.set(start.path, (rows = new Map()));
    let usage = rows.get(row);
    if (!usage) rows.set(row, (usage = { files: 0, bytes: 0 }));
    usage.files += Number(!isDirectory || job.countsDirectories);
    usage.bytes += bytes;
    return true;
  });
  return { value, ...findings };
}
