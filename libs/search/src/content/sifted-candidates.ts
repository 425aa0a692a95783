import { parentOf, toBuffer } from '../paths/byte-path';
import type { Candidate, SearchRun } from '../search-run';
import { escapeBytes, type Needles } from './matching/needles';
import { MAGIC_STARTS } from './reading/decompress';
import { WIDE_MARKS } from './reading/encodings';

const FILES_A_JOB = 1_000;
const MOST_BYTES = 256 * 1024;
const JOBS_AHEAD = 4;
/** Fewer are opened here sooner than a worker answers. */
const FEWEST_FILES = 32;
const NOT_PLAIN = `^(?:${[...MAGIC_STARTS, ...WIDE_MARKS].map((start) => escapeBytes(toBuffer(start))).join('|')})`;

/** The candidates, without the small files that worker threads have found to hold no needle. */
export async function* siftedCandidates(run: SearchRun, needles: Needles): AsyncGenerator<Candidate[]> {
  const { policy, signal } = run;
  const sift = async (candidates: Candidate[]): Promise<Candidate[]> => {
    const [plain, others]: [Candidate[], Candidate[]] = [[], []];
    let [directory, isRemote] = ['', false];
    for (const each of candidates) {
      const parent = parentOf(each.realPath);
      if (parent !== directory) [directory, isRemote] = [parent, policy.view.isRemote(parent)];
      (isRemote || policy.hidesContents(each) ? others : plain).push(each);
    }
    const paths = plain.map(({ realPath }) => `${realPath}\0`).join('');
    const kept = await policy.view.sift(
      { paths, needles: needles.source, notPlain: NOT_PLAIN, mostBytes: MOST_BYTES },
      signal,
    );
    return [...others, ...kept.map((index) => plain[index]!)];
  };
  const jobs: Promise<Candidate[]>[] = [];
  let isFirst = true;
  for await (const candidates of run.candidates()) {
    if (candidates.length < FEWEST_FILES) {
      yield candidates;
      continue;
    }
    for (let at = 0; at < candidates.length; at += FILES_A_JOB) {
      const job = sift(candidates.slice(at, at + FILES_A_JOB));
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
