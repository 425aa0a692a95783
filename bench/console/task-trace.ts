import type { Browser, Page } from 'playwright-core';

export interface LongestTask {
  ms: number;
  /** The most processor time that a task took, which other work on the machine does not lengthen. */
  cpuMs: number;
}

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** Microseconds on the clock, and on the thread's own clock. */
  dur?: number;
  tdur?: number;
  args?: { name?: string };
}

/** The longest task of the page's main thread while `work` runs, from Chromium's own trace. */
export async function longestTaskDuring(browser: Browser, page: Page, work: () => Promise<void>): Promise<LongestTask> {
  await browser.startTracing(page, { categories: ['-*', 'disabled-by-default-devtools.timeline'] });
  await work();
  const { traceEvents } = JSON.parse((await browser.stopTracing()).toString()) as { traceEvents: TraceEvent[] };
  const threadOf = ({ pid, tid }: TraceEvent): string => `${pid}/${tid}`;
  const mainThreads = new Set(traceEvents.filter(({ args }) => args?.name === 'CrRendererMain').map(threadOf));
  const tasks = traceEvents.filter((event) => event.name === 'RunTask' && mainThreads.has(threadOf(event)));
  if (!tasks.length) throw new Error("Chromium's trace holds no task of the page.");
  const longest = (clock: 'dur' | 'tdur'): number =>
    tasks.reduce((most, task) => Math.max(most, task[clock] ?? 0), 0) / 1_000;
  return { ms: longest('dur'), cpuMs: longest('tdur') };
}
