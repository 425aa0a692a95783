import { parentPort, workerData } from 'node:worker_threads';
import { siftFiles } from '../content/sift-files';
import { idOfAccount } from '../sys/accounts';
import { Inotify } from '../sys/inotify';
import { linux } from '../sys/linux';
import { LinuxCursor } from '../sys/linux-cursor';
import { MountTable } from '../sys/mount-table';
import { PortableCursor } from '../sys/portable-cursor';
import {
  CANCELLED,
  PROGRESS,
  type JobContext,
  type JobMessage,
  type Jobs,
  type ResultOf,
  type ThreadData,
} from './jobs';
import { readDirectories } from './read-directories';
import { resolvePath } from './resolve-path';
import { filterEntries, makeHits, measureUsage } from './stat-entries';

/** These are handed over rather than copied, or each thread would pile up megabytes of dead ones. */
const buffersOf = ({ value }: ResultOf<'hits'>): ArrayBuffer[] => value.map(({ json }) => json.buffer as ArrayBuffer);

/** Every call that a file system or the name service could block is made on these threads. */
function serveJobs(): void {
  const { inotifyFd, flags } = workerData as ThreadData;
  const context: JobContext = {
    cursor: linux ? new LinuxCursor(linux) : new PortableCursor(),
    inotify: linux && inotifyFd !== undefined ? new Inotify(linux, inotifyFd) : undefined,
    mounts: new MountTable(''),
    proceed: () => {
      flags[PROGRESS]!++;
      return flags[CANCELLED] === 0;
    },
  };
  const jobs: Jobs = {
    read: (job) => readDirectories(context, job),
    resolve: (job) => job.paths.map((path) => resolvePath(context, path, job)),
    accounts: ({ users, groups }) => [
      users.map((user) => idOfAccount('passwd', user)),
      groups.map((group) => idOfAccount('group', group)),
    ],
    hits: (job) => makeHits(context, job),
    filter: (job) => filterEntries(context, job),
    sift: (job) => siftFiles(context, job),
    usage: (job) => measureUsage(context, job),
  };
  parentPort?.on('message', ({ kind, job, mountInfo }: JobMessage) => {
    if (mountInfo !== undefined) context.mounts = new MountTable(mountInfo);
    const result = jobs[kind](job as never);
    // An open directory would keep its mount busy.
    context.cursor.release();
    parentPort?.postMessage(result, kind === 'hits' ? buffersOf(result as ResultOf<'hits'>) : []);
  });
}

serveJobs();
