import type { Mount } from '../sys/mount-table';
import { groupsOf, shownPath, type EntryBatch } from '../workers/entry-batch';
import type { Examined } from '../workers/jobs';
import { StalledMount } from '../workers/worker-pool';
import type { MountBatch, WalkContext } from './walk-context';

/** Has workers examine the batches, several at a time, and yields their answers as they come. */
export async function* examine<Value extends object>(
  { pool, cache, report, owner }: WalkContext,
  batches: AsyncIterable<MountBatch>,
  job: (batch: EntryBatch, mount: Mount) => Promise<Examined<Value>>,
): AsyncGenerator<Value> {
  const iterator = batches[Symbol.asyncIterator]();
  const answers: Value[] = [];
  let running = 0;
  let walk: 'paused' | 'going' | 'over' = 'paused';
  let failure: { error: unknown } | undefined;
  let wake = (): void => {};
  const track = (work: Promise<void>): void =>
    void work.catch((error: unknown) => (failure ??= { error })).finally(() => wake());

  const run = async (picked: MountBatch): Promise<void> => {
    running++;
    try {
      const { value, unreadable, lively } = await job(picked.batch, picked.mount);
      for (const path of unreadable) report.skip('unreadable', path);
      for (const group of lively) cache.lively.note(picked.owners?.[group]);
      answers.push(value);
    } catch (error) {
      if (!(error instanceof StalledMount)) throw error;
      const { start, directory } = groupsOf(picked.batch)[0]!;
      report.skip('mount', directory.length < start.realPath.length ? start.path : shownPath(start, directory));
    }
    running--;
  };
  const advance = async (): Promise<void> => {
    walk = 'going';
    const next = await iterator.next();
    walk = next.done ? 'over' : 'paused';
    if (!next.done) track(run(next.value));
  };

  for (;;) {
    // A cancelled job answers only in part.
    owner.signal.throwIfAborted();
    if (failure) throw failure.error;
    if (walk === 'paused' && running + answers.length < pool.size + 2) track(advance());
    const answer = answers.shift();
    if (answer) yield answer;
    else if ((walk as string) === 'over' && running === 0) return;
    else await new Promise<void>((resolve) => (wake = resolve));
  }
}
