import { readdirSync } from 'node:fs';
import { getPriority, setPriority } from 'node:os';
import { linux } from './linux';

const NICENESS = 10;
const IOPRIO_WHO_PROCESS = 1;
/** The lowest best-effort level. The idle class could starve a search for ever on a busy disk. */
const LOWEST_BEST_EFFORT = (2 << 13) | 7;
/** A thread that wakes then preempts nobody: neither the host's own work, nor the thread that woke it. */
const SCHED_BATCH = 3;

/** Linux keeps priorities for each thread. Threads and programs started later inherit them. */
export function lowerPriority(): void {
  const threads = process.platform === 'linux' ? readdirSync('/proc/self/task').map(Number) : [0];
  const zeroedParameters = linux?.allocate(64);
  for (const thread of threads) {
    if (getPriority(thread) < NICENESS) setPriority(thread, NICENESS);
    linux?.call(linux.abi.calls.ioprioSet, IOPRIO_WHO_PROCESS, thread, LOWEST_BEST_EFFORT);
    linux?.call(linux.abi.calls.schedSetscheduler, thread, SCHED_BATCH, zeroedParameters?.address);
  }
}
