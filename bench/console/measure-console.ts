import type { Query } from '@fleetfind/contracts';
import { launchBrowser } from '@fleetfind/testkit/browser';
import { gzipSync } from 'node:zlib';
import type { Page } from 'playwright-core';
import { longestTaskDuring } from './task-trace';

export interface ConsoleFigures {
  /** As the console counts them. */
  hits: number;
  streamMs: number;
  /** While the hits stream in. */
  longestTaskMs: number;
  /** The same by the thread's own clock, which stands still while the gateway or the agent has the processor. */
  longestTaskCpuMs: number;
  /** While all of them are then sorted, regrouped, filtered and scrolled. */
  longestTaskInUseMs: number;
  longestTaskInUseCpuMs: number;
  /** The highest of the samples taken while the hits stream in, garbage included. */
  peakHeapBytes: number;
  peakHeapInUseBytes: number;
  /** Every script that the signed-in start page loads. */
  firstLoadGzipBytes: number;
}

const SAMPLE_MS = 100;

async function measureFirstLoad(page: Page): Promise<number> {
  const scripts: Promise<Buffer>[] = [];
  page.on('response', (response) => response.request().resourceType() === 'script' && scripts.push(response.body()));
  await page.goto('/', { waitUntil: 'networkidle' });
  page.removeAllListeners('response');
  return (await Promise.all(scripts)).reduce((sum, script) => sum + gzipSync(script).length, 0);
}

/** By CSS selectors only: Playwright's search by role is slow, and would run in the thread being measured. */
async function useResults(page: Page): Promise<void> {
  const steps = [
    () => page.selectOption('[aria-label=Order]', 'largest'),
    () => page.click('[aria-label=Grouping] > :nth-child(2)'),
    () => page.selectOption('[aria-label=Order]', 'name'),
    () => page.press('[role=tree]', 'End'),
    () => page.fill('[aria-label="Filter results"]', '/'),
  ];
  for (const step of steps) {
    await step();
    await page.waitForSelector('[role=tree][aria-busy=false]');
  }
}

/** Runs `query` in the console at `url`, in a real browser. It must lift the limits that would cut its hits. */
export async function measureConsole(url: string, token: string, query: Query): Promise<ConsoleFigures> {
  const browser = await launchBrowser();
  let sampler: NodeJS.Timeout | undefined;
  try {
    const page = await browser.newPage({ baseURL: url, locale: 'en-US', viewport: { width: 1440, height: 900 } });
    page.setDefaultTimeout(600_000);
    await page.request.post('/api/sign-in', { data: { token }, failOnStatusCode: true });
    const firstLoadGzipBytes = await measureFirstLoad(page);

    let peak = 0;
    const devTools = await page.context().newCDPSession(page);
    const sample = async (): Promise<void> => {
      const { usedSize, backingStorageSize } = await devTools.send('Runtime.getHeapUsage');
      peak = Math.max(peak, usedSize + backingStorageSize);
    };
    sampler = setInterval(() => void sample().catch(() => undefined), SAMPLE_MS);

    await page.click('a[href="/fleet"]');
    await page.waitForSelector('table');
    let streamMs = 0;
    const streaming = await longestTaskDuring(browser, page, async () => {
      const startedAt = performance.now();
      // This is how the console runs a saved search.
      await page.evaluate((state) => history.pushState(state, '', '/'), { query });
      await page.waitForSelector('article[data-phase=ended] [role=tree][aria-busy=false]');
      streamMs = performance.now() - startedAt;
    });
    await sample();
    const peakHeapBytes = peak;
    const inUse = await longestTaskDuring(browser, page, () => useResults(page));
    await sample();
    return {
      hits: Number((await page.innerText('[aria-label=Coverage] strong')).replace(/\D/g, '')),
      streamMs,
      longestTaskMs: streaming.ms,
      longestTaskCpuMs: streaming.cpuMs,
      longestTaskInUseMs: inUse.ms,
      longestTaskInUseCpuMs: inUse.cpuMs,
      peakHeapBytes,
      peakHeapInUseBytes: peak,
      firstLoadGzipBytes,
    };
  } finally {
    clearInterval(sampler);
    await browser.close();
  }
}
