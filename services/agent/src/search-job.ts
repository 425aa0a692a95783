import type { ClaimedJob } from '@fleetfind/bus/agent';
import { HEARTBEAT_MS, leavesGap, type SearchEnd, type SearchTask } from '@fleetfind/contracts';
import type { Engine } from '@fleetfind/search';

const PROGRESS_MS = 500;

export function refuseSearch({ output }: ClaimedJob, reason: string): Promise<void> {
  const end: SearchEnd = {
    state: 'refused',
    reason,
    truncated: false,
    skipped: [],
    scanned: 0,
    searched: [],
    missingPaths: [],
  };
  output.write('end', JSON.stringify(end));
  return output.flushed();
}

/** Runs one search and writes its messages. `shutdown` cuts it short. */
export async function runSearch(
  engine: Engine,
  job: ClaimedJob,
  task: SearchTask,
  shutdown: AbortSignal,
): Promise<void> {
  const { output } = job;
  const ending = new AbortController();
  const { signal } = ending;
  const deadline = setTimeout(
    () => ending.abort(new DOMException('The time limit passed.', 'TimeoutError')),
    job.remainingMs,
  );
  const finished = new AbortController();
  for (const cause of [job.stopped, shutdown]) {
    if (cause.aborted) ending.abort();
    cause.addEventListener('abort', () => ending.abort(), { signal: finished.signal });
  }
  let scanned = 0;
  let reported = { scanned, at: performance.now() };
  // Written even when nothing changes, since a write is how a lost `stop` is noticed.
  const progress = setInterval(() => {
    if (scanned === reported.scanned && performance.now() - reported.at < HEARTBEAT_MS) return;
    reported = { scanned, at: performance.now() };
    output.write('progress', JSON.stringify({ scanned }));
  }, PROGRESS_MS);
  let following = false;
  const end = await engine.search(
    task,
    {
      batch: ({ type, json }) => {
        output.write(type, json);
        return output.drain(signal);
      },
      scanned: (count) => (scanned = count),
      following: () => {
        following = true;
        output.write('following', '{}');
      },
    },
    signal,
  );
  clearTimeout(deadline);
  clearInterval(progress);
  finished.abort();
  output.write('end', JSON.stringify(explain(end, following, shutdown.aborted && !job.stopped.aborted)));
  await output.flushed();
}

function explain(end: SearchEnd, following: boolean, cutByShutdown: boolean): SearchEnd {
  if (end.state === 'cancelled' && cutByShutdown)
    return { ...end, state: 'failed', reason: 'The agent was shut down during the search.' };
  // Its time limit is how a follow is meant to end.
  if (end.state !== 'timeout' || !following) return end;
  return {
    ...end,
    state: end.skipped.some(({ reason }) => leavesGap(reason)) ? 'partial' : 'complete',
    reason: undefined,
  };
}
