import type { ClaimedJob, JobTaker } from '@fleetfind/bus/agent';
import { describeIssues, hostQuerySchema, hostTaskSchema, PROTOCOL_VERSION, type HostTask } from '@fleetfind/contracts';
import type { Engine } from '@fleetfind/search';
import { EventEmitter, once, setMaxListeners } from 'node:events';
import { z } from 'zod';
import { refuseFile, runFileJob } from './file-job';
import { refuseSearch, runSearch } from './search-job';

export const ABILITIES = ['search', 'preview', 'download', ...Object.keys(hostQuerySchema.shape)];

/** Follows and file transfers mostly wait, so they are bounded apart from searches, and take no search's place. */
const MAX_BESIDE_SEARCHES = { follow: 32, file: 16 };
type Lane = 'search' | keyof typeof MAX_BESIDE_SEARCHES;

const jobSchema = z.object({ v: z.literal(PROTOCOL_VERSION), task: hostTaskSchema });
const laneOf = (task: HostTask): Lane => (task.kind !== 'search' ? 'file' : task.query.follow ? 'follow' : 'search');

/** Runs this process's jobs, and decides when there is room for more. */
export class JobRunner implements JobTaker {
  private readonly running: Record<Lane, number> = { search: 0, follow: 0, file: 0 };
  private readonly changes = new EventEmitter();
  private readonly endFollows = new AbortController();
  private readonly endSearches = new AbortController();

  constructor(
    private readonly engine: Engine,
    private limit: number,
  ) {
    setMaxListeners(0, this.endFollows.signal, this.endSearches.signal);
  }

  get concurrency(): number {
    return this.limit;
  }

  set concurrency(limit: number) {
    this.limit = limit;
    this.changes.emit('change');
  }

  get searches(): number {
    return this.running.search + this.running.follow;
  }

  async room(): Promise<void> {
    while (this.running.search >= this.limit) await once(this.changes, 'change');
  }

  async run(job: ClaimedJob): Promise<void> {
    const { data, error } = jobSchema.safeParse(job.data);
    if (!data)
      return refuseSearch(
        job,
        `This agent cannot run the job (${describeIssues(error)}). Upgrade the agent.`.slice(0, 2_000),
      );
    const { task } = data;
    const lane = laneOf(task);
    if (lane !== 'search' && this.running[lane] >= MAX_BESIDE_SEARCHES[lane]) {
      const reason = `This host already serves ${MAX_BESIDE_SEARCHES[lane]} ${lane} requests. Try again when one has ended.`;
      return lane === 'file' ? refuseFile(job, 'host-busy', reason) : refuseSearch(job, reason);
    }
    this.running[lane]++;
    try {
      if (task.kind !== 'search') await runFileJob(this.engine, job, task);
      else await runSearch(this.engine, job, task, (lane === 'follow' ? this.endFollows : this.endSearches).signal);
    } finally {
      this.running[lane]--;
      this.changes.emit('change');
    }
  }

  /** Follows would not end by themselves, so they are cut at once; searches are cut after `graceMs`. */
  beginDrain(graceMs: number): void {
    this.endFollows.abort();
    setTimeout(() => this.endSearches.abort(), graceMs).unref();
  }

  async idle(): Promise<void> {
    while (this.searches + this.running.file) await once(this.changes, 'change');
  }
}
