import type { Reader } from '../access/open-file';
import { UncheckedLinks } from '../access/refusal';
import type { Candidate, SearchRun } from '../search-run';
import { FileInspector, type Inspected } from './inspect-file';
import { Lanes } from './lanes';
import { LargeFiles, suitsRipgrep } from './large-files';
import { THREADS } from './matching/locate-lines';
import type { Matcher } from './matching/matcher';
import { HEAD_BYTES } from './reading/file-chunks';
import { TextFile } from './reading/text-file';
import { reportRefusal } from './report-refusal';
import { siftedCandidates } from './sifted-candidates';
import { withMatcher } from './with-matcher';

/** Short reads wait for ripgrep's answers or for the reader, not for the processor. */
const SHORT_READS_AT_ONCE = 32;
const MOST_POSTPONED = 20_000;

/** Sends each file the cheapest way: small ones are sifted on worker threads, and large plain ones go to ripgrep. */
class Inspection {
  private readonly inspector: FileInspector;
  private readonly reader: Reader;
  private readonly shortReads = new Lanes(SHORT_READS_AT_ONCE);
  private readonly longReads = new Lanes(THREADS + 1);
  private readonly large: LargeFiles | undefined;
  /** Hard links wait here for the survey of secrets, so that it holds up no other file. */
  private readonly postponed: Candidate[] = [];

  constructor(
    private readonly run: SearchRun,
    private readonly matcher: Matcher,
  ) {
    this.inspector = new FileInspector(run, matcher);
    this.reader = { ...run, startedMs: Date.now(), isImpatient: true };
    const { content } = run.query;
    if (content && matcher.bytewise)
      this.large = new LargeFiles(content, matcher.bytewise, run.signal, (inspected) => this.inspect(inspected));
  }

  async complete(): Promise<void> {
    const { large } = this;
    try {
      for await (const candidates of siftedCandidates(this.run, this.matcher.needles)) {
        for (const candidate of candidates) await this.dispatch(candidate, this.reader);
        if (this.postponed.length >= MOST_POSTPONED) await this.dispatchPostponed();
      }
      await large?.startGroup();
      await this.dispatchPostponed();
      await large?.startGroup();
      for (const work of [large, this.longReads, this.shortReads]) await work?.drain();
    } finally {
      large?.close();
    }
  }

  private async dispatchPostponed(): Promise<void> {
    const patient = { ...this.reader, isImpatient: false };
    for (const candidate of this.postponed.splice(0)) await this.dispatch(candidate, patient);
  }

  private async dispatch(candidate: Candidate, reader: Reader): Promise<void> {
    let text: TextFile;
    try {
      text = await TextFile.open(reader, candidate, this.run.query.content?.encoding);
    } catch (error) {
      if (error instanceof UncheckedLinks && reader.isImpatient) return void this.postponed.push(candidate);
      return reportRefusal(this.run, candidate.path, error);
    }
    const inspected = { path: candidate.path, text };
    await (this.large && suitsRipgrep(text) ? this.large.add(inspected) : this.inspect(inspected));
  }

  private inspect(inspected: Inspected): Promise<void> {
    const { text, located } = inspected;
    // One at a time, so that a hung mount holds one thread of the pool.
    if (text.file.isRemote) return this.inspector.inspect(inspected);
    const isShort = located ? !located.hasMore : text.traits.isSeekable && text.file.stats.size <= HEAD_BYTES;
    return (isShort ? this.shortReads : this.longReads).start(() => this.inspector.inspect(inspected));
  }
}

/** Answers a query's `content` and `hash`. */
export function inspectFiles(run: SearchRun): Promise<void> {
  return withMatcher(run, (matcher) => new Inspection(run, matcher).complete());
}
