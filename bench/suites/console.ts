import type { TestFleet } from '@fleetfind/testkit';
import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';
import { measureConsole, type ConsoleFigures } from '../console/measure-console';
import { family } from '../harness/process-use';
import { median } from '../harness/race';
import { oneHost, withFleet, type Suite } from '../harness/suite';

const HITS = 300_000;
const RUNS = 5;

function confine(pids: number[], cores: string): void {
  for (const pid of pids) execFileSync('taskset', ['--all-tasks', '--cpu-list', '--pid', cores, String(pid)]);
}

/** People do not run the browser on the server, so the servers get the first core and the browser the others. */
async function measureApart(fleet: TestFleet): Promise<ConsoleFigures> {
  const lastCore = cpus().length - 1;
  confine([fleet.redis.pid, fleet.gateway.pid, ...family(fleet.agent('host').pid)], '0');
  confine([process.pid], `${Math.min(1, lastCore)}-${lastCore}`);
  try {
    return await measureConsole(fleet.url, fleet.token, { limit: HITS, timeoutSeconds: 600 });
  } finally {
    confine([process.pid], `0-${lastCore}`);
  }
}

export const inConsole: Suite = (data) =>
  withFleet(oneHost(data.million), async function* (fleet) {
    const runs: ConsoleFigures[] = [];
    while (runs.length < RUNS) runs.push(await measureApart(fleet));
    if (runs.some(({ hits }) => hits !== HITS)) throw new Error('The console did not show every hit.');
    const measured = (figure: keyof ConsoleFigures): number => median(runs.map((run) => run[figure]));
    const worst = (figure: keyof ConsoleFigures): number => Math.max(...runs.map((run) => run[figure]));
    yield [
      { case: 'Console: 300,000 hits stream in', ours: measured('streamMs'), unit: 'ms' },
      { case: 'Console: longest task meanwhile', ours: measured('longestTaskMs'), unit: 'ms', atMost: 100 },
      { case: 'Console: the same in the worst of 5 runs', ours: worst('longestTaskMs'), unit: 'ms', atMost: 100 },
      { case: 'Console: the most processor time in one task', ours: measured('longestTaskCpuMs'), unit: 'ms' },
      {
        case: 'Console: longest task when sorting and filtering them',
        ours: measured('longestTaskInUseMs'),
        unit: 'ms',
        atMost: 100,
      },
      { case: 'Console: the worst of those in 5 runs', ours: worst('longestTaskInUseMs'), unit: 'ms', atMost: 100 },
      { case: 'Console: heap', ours: measured('peakHeapBytes') / 2 ** 20, unit: 'MB', atMost: 500 },
      {
        case: 'Console: heap when sorting and filtering them',
        ours: measured('peakHeapInUseBytes') / 2 ** 20,
        unit: 'MB',
        atMost: 500,
      },
      {
        case: 'Console: gzipped JavaScript of the first load',
        ours: measured('firstLoadGzipBytes') / 1_000,
        unit: 'kB',
        atMost: 250,
      },
    ];
  });
