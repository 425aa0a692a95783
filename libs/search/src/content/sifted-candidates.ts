import { parentOf } from '../paths/byte-path';
import type { Candidate, SearchRun } from '../search-run';
import type { Needles } from './matching/needles';
import { WIDE_START } from './reading/encodings';
import { PACKED_START } from './reading/formats';

const FILES_A_JOB = 500;
const JOBS_AHEAD = 6;
/** Fewer are opened here sooner than a worker answers. */
const FEWEST_FILES = 32;
const NOT_PLAIN = `^(?:${PACKED_START}|${WIDE_START})`;

/** Without `needles`, the files are hashed. */
async function sift(run: SearchRun, candidates: Candidate[], needles: Needles | undefined): Promise<Candidate[]> {
  const { policy } = run;
  const [plain, others]: [Candidate[], Candidate[]] = [[], []];
  let [directory, isReadable] = ['', false];
  for (const each of candidates) {
    const parent = parentOf(each.realPath);
    if (parent !== directory) isReadable = !policy.view.isRemote(parent) && policy.allows(parent, run.scope);
    directory = parent;
    (isReadable && !policy.hidesContents(each) ? plain : others).push(each);
  }
  if (plain.length === 0) return others;
  const { kept, hits } = await run.sift({
    paths: plain.map(({ realPath }) => realPath).join('\0'),
    notPlain: NOT_PLAIN,
    wanted: needles ? { needles: needles.source } : { hashesAs: plain.map(({ path }) => path).join('\0') },
  });
  if (hits.length) await run.addHits(hits);
  return [...others, ...kept.map((index) => plain[index]!)];
}

/** The candidates, without the small files that worker threads have hashed, or found to hold no needle. */
export async function* siftedCandidates(run: SearchRun, needles: Needles | undefined): AsyncGenerator<Candidate[]> {
  const { content } = run.query;
  if (content && (!needles || content.absent || content.encoding)) return yield* run.candidates();
  const jobs: Promise<Candidate[]>[] = [];
  let isFirst = true;
  for await (const candidates of run.candidates()) {
    if (candidates.length < FEWEST_FILES) {
      yield candidates;
      continue;
    }
    for (let at = 0; at < candidates.length; at += FILES_A_JOB) {
      const job = sift(run, candidates.slice(at, at + FILES_A_JOB), needles);
      // It is awaited in its turn, unless the search ends first.
      job.catch(() => {});
      if (jobs.push(job) >= JOBS_AHEAD) yield await jobs.shift()!;
    }
    // The first hit must not wait for a slow walk to fill the queue.
    if (isFirst && jobs.length) yield await jobs.shift()!;
    isFirst = false;
  }
  for (const job of jobs) yield await job;
}
