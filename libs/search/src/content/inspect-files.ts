import type { HostContent } from '@fleetfind/contracts';
import { setMaxListeners } from 'node:events';
import type { Reader } from '../access/open-file';
import { HAS_PROC } from '../access/open-without-links';
import { UncheckedLinks } from '../access/refusal';
import type { Candidate, SearchRun } from '../search-run';
import { FileInspector, linesWanted, type Inspected } from './inspect-file';
import { Lanes } from './lanes';
import { locateLines, THREADS } from './matching/locate-lines';
import { Matcher } from './matching/matcher';
import { checkEncoding } from './reading/encodings';
import { holeBytes } from './reading/file-chunks';
import { HEAD_BYTES, TextFile } from './reading/text-file';
import { reportRefusal } from './report-refusal';
import { siftedCandidates } from './sifted-candidates';

const MEGABYTE = 1024 * 1024;
/** Small files wait for ripgrep's answers or for the reader, not for the processor. */
const SMALL_FILES_AT_ONCE = 32;
/** Smaller files, and smaller groups of them, are searched here in less time than starting ripgrep takes. */
const LARGE_FILE_BYTES = MEGABYTE / 4;
const SMALLEST_GROUP_BYTES = 4 * MEGABYTE;
/** Groups grow, so that the first hits come early and few programs are started. */
const FIRST_GROUP_BYTES = 32 * MEGABYTE;
const LARGEST_GROUP_BYTES = 1_024 * MEGABYTE;
const GROUP_GROWTH = 16;
const MOST_FILES_A_GROUP = 200;
/** A file with more lines to look at is read through. */
const MOST_PLACES = 1_000;
const MOST_POSTPONED = 20_000;

function placesWanted(content: HostContent): number {
  const { count, regex, without, since, until } = content;
  const mayPassOverMany = count || regex || [without, since, until].some((field) => field !== undefined);
  return mayPassOverMany ? MOST_PLACES : Math.min(MOST_PLACES, linesWanted(content) + 1);
}

/** Sends each file the cheapest way: small ones are sifted on worker threads, and large plain ones go to ripgrep in groups. */
class Inspection {
  private readonly inspector: FileInspector;
  private readonly reader: Reader;
  private readonly small = new Lanes(SMALL_FILES_AT_ONCE);
  private readonly streamed = new Lanes(THREADS + 1);
  private readonly groups = new Lanes(2);
  /** Hard links wait here for the survey of secrets, so that it holds up no other file. */
  private readonly postponed: Candidate[] = [];
  private group: Inspected[] = [];
  private groupBytes = 0;
  private fullGroupBytes = FIRST_GROUP_BYTES;

  constructor(
    private readonly run: SearchRun,
    private readonly matcher: Matcher,
  ) {
    this.inspector = new FileInspector(run, matcher);
    this.reader = { ...run, startedMs: Date.now(), isImpatient: true };
  }

  async complete(): Promise<void> {
    const { run, matcher } = this;
    const { absent, encoding } = run.query.content ?? {};
    const needles = absent || encoding ? undefined : matcher.needles;
    try {
      for await (const candidates of needles ? siftedCandidates(run, needles) : run.candidates()) {
        for (const candidate of candidates) await this.dispatch(candidate, this.reader);
        if (this.postponed.length >= MOST_POSTPONED) await this.dispatchPostponed();
      }
      await this.startGroup();
      await this.dispatchPostponed();
      await this.startGroup();
      for (const lanes of [this.groups, this.streamed, this.small]) await lanes.drain();
    } finally {
      for (const { text } of this.group) text.file.close();
    }
  }

  private async dispatchPostponed(): Promise<void> {
    const patient = { ...this.reader, isImpatient: false };
    for (const candidate of this.postponed.splice(0)) await this.dispatch(candidate, patient);
  }

  private async dispatch(candidate: Candidate, reader: Reader): Promise<void> {
    const { content } = this.run.query;
    let text: TextFile;
    try {
      text = await TextFile.open(reader, candidate, content?.encoding);
    } catch (error) {
      if (error instanceof UncheckedLinks && reader.isImpatient) return void this.postponed.push(candidate);
      return reportRefusal(this.run, candidate.path, error);
    }
    const { file } = text;
    const isSmall = text.traits.isSeekable && file.stats.size <= HEAD_BYTES;
    const inspected = { path: candidate.path, text };
    const { size } = file.stats;
    const suitsRipgrep = HAS_PROC && text.traits.isSeekable && !file.isRemote && holeBytes(file) < LARGE_FILE_BYTES;
    if (this.matcher.bytewise && suitsRipgrep && size >= LARGE_FILE_BYTES) {
      this.group.push(inspected);
      this.groupBytes += size;
      if (this.groupBytes >= this.fullGroupBytes || this.group.length >= MOST_FILES_A_GROUP) await this.startGroup();
    } else if (file.isRemote) {
      // One at a time, so that a hung mount holds one thread of the pool.
      await this.inspector.inspect(inspected);
    } else {
      await this.inspectIn(isSmall ? this.small : this.streamed, inspected);
    }
  }

  private inspectIn(lanes: Lanes, inspected: Inspected): Promise<void> {
    return lanes.start(() => this.inspector.inspect(inspected));
  }

  private startGroup(): Promise<void> {
    const { group, groupBytes } = this;
    [this.group, this.groupBytes] = [[], 0];
    this.fullGroupBytes = Math.min(LARGEST_GROUP_BYTES, this.fullGroupBytes * GROUP_GROWTH);
    return this.groups.start(async () => {
      if (groupBytes >= SMALLEST_GROUP_BYTES) await this.locate(group);
      try {
        for (let inspected = group.shift(); inspected; inspected = group.shift()) {
          await this.inspectIn(inspected.located?.hasMore === false ? this.small : this.streamed, inspected);
        }
      } finally {
        for (const { text } of group) text.file.close();
      }
    });
  }

  private async locate(group: Inspected[]): Promise<void> {
    const most = placesWanted(this.run.query.content!);
    const texts = group.map(({ text }) => text);
    const found = await locateLines(texts, this.matcher.bytewise!, most, this.run.signal);
    found?.forEach((places, index) => (group[index]!.located = { places, hasMore: places.length >= most }));
  }
}

/** Runs `work` with the query's matcher. A bad regex or encoding is refused before any file is looked at. */
export async function withMatcher(run: SearchRun, work: (matcher: Matcher) => Promise<void>): Promise<void> {
  const { content, caseSensitive = false } = run.query;
  checkEncoding(content?.encoding);
  setMaxListeners(0, run.signal);
  const matcher = await Matcher.compile(content, caseSensitive, run.signal);
  try {
    await work(matcher);
  } finally {
    matcher.close();
  }
}

/** Answers a query's `content` and `hash`. */
export function inspectFiles(run: SearchRun): Promise<void> {
  return withMatcher(run, (matcher) => new Inspection(run, matcher).complete());
}
