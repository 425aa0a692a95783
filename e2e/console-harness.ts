import { until, type TestApi } from '@fleetfind/testkit';
import { launchBrowser } from '@fleetfind/testkit/browser';
import axe from 'axe-core';
import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core';

/** Resolves to the loopback address, but the browser treats it as any site over plain HTTP. */
export const PLAIN_HTTP_HOST = 'console.test';

export interface ConsoleOptions extends BrowserContextOptions {
  path?: string;
  signedIn?: boolean;
  /** Lets the test move the page's time on, with `page.clock`. */
  fakeClock?: boolean;
}

export type OpenConsole = (api: Pick<TestApi, 'url' | 'token'>, options?: ConsoleOptions) => Promise<Page>;

/**
 * One browser for a spec file, and a fresh profile for each page. A test fails if one of its pages throws, opens a
 * script's dialog, breaks the content security policy or calls another site.
 */
export function withConsole(): OpenConsole {
  // A browser and a fleet share the processor with whatever else runs.
  jest.setTimeout(180_000);
  let browser: Browser;
  const faults: string[] = [];
  beforeAll(async () => {
    browser = await launchBrowser([`--host-resolver-rules=MAP ${PLAIN_HTTP_HOST} 127.0.0.1`, '--no-proxy-server']);
  });
  afterAll(() => browser.close());
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    if (faults.length) throw new Error(`The console misbehaved:\n${faults.splice(0).join('\n')}`);
  });

  return async ({ url, token }, { path = '/', signedIn = true, fakeClock, ...options } = {}) => {
    const defaults = { baseURL: url, locale: 'en-US', viewport: { width: 1440, height: 1100 } };
    const context = await browser.newContext({ ...defaults, ...options });
    context.setDefaultTimeout(40_000);
    context.on('weberror', (fault) => faults.push(String(fault.error().stack)));
    context.on(
      'console',
      (message) => /Content.Security.Policy|IntlError/i.test(message.text()) && faults.push(message.text()),
    );
    context.on(
      'request',
      (request) => new URL(request.url()).origin !== url && faults.push(`request to ${request.url()}`),
    );
    context.on('dialog', (dialog) => {
      faults.push(`dialog: ${dialog.message()}`);
      void dialog.dismiss();
    });
    if (fakeClock) await context.clock.install();
    if (signedIn) await context.request.post('/api/sign-in', { data: { token }, failOnStatusCode: true });
    const page = await context.newPage();
    await page.goto(path);
    return page;
  };
}

export const button = (within: Page | Locator, name: string | RegExp): Locator =>
  within.getByRole('button', { name, exact: true });

export const composer = (page: Page): Locator => page.locator('main textarea');

/** The turn that `act` adds to the conversation. */
export async function turnAfter(page: Page, act: () => Promise<unknown>): Promise<Locator> {
  await page.locator('main h1').waitFor({ state: 'attached' });
  const turn = page.getByRole('article', { includeHidden: true }).nth(await page.locator('article').count());
  await act();
  await turn.waitFor({ state: 'attached' });
  return turn;
}

export async function ended(turn: Locator | Promise<Locator>): Promise<Locator> {
  const found = await turn;
  await found.and(found.page().locator('[data-phase=ended]')).waitFor();
  return found;
}

export function send(page: Page, message: string): Promise<Locator> {
  return turnAfter(page, async () => {
    await composer(page).fill(message);
    await composer(page).press('Enter');
  });
}

export const ask = (page: Page, message: string): Promise<Locator> => ended(send(page, message));

/** Starts a search from the form. Fields go by their English labels; `true` ticks one. */
export function sendForm(page: Page, fields: Record<string, string | true>): Promise<Locator> {
  return turnAfter(page, async () => {
    await button(page, 'Form').click();
    for (const [label, value] of Object.entries(fields)) {
      const field = page.getByRole('dialog', { includeHidden: true }).getByLabel(label, { exact: true });
      if (value === true) await field.check();
      else if (await field.evaluate(({ tagName }) => tagName === 'SELECT')) await field.selectOption(value);
      else await field.fill(value);
      await field.press('Tab');
    }
    await button(page.getByRole('dialog'), 'Run').click();
  });
}

/** The names on the visible rows of a turn's results, from the top. */
export function rowsOf(turn: Locator, kind?: 'host' | 'directory' | 'path' | 'file' | 'line'): Promise<string[]> {
  const labels = turn.locator(`[role=treeitem]${kind ? `[data-kind=${kind}]` : ''} > [title]`);
  return labels.evaluateAll((elements) => elements.map((element) => element.getAttribute('title') ?? ''));
}

/** Waits until `read` gives `expected`, and fails with the difference if it never does. */
export async function expectSoon<Value>(read: () => Promise<Value>, expected: Value): Promise<void> {
  let seen: Value | undefined;
  await until(async () => JSON.stringify((seen = await read())) === JSON.stringify(expected), 30_000).catch(
    () => undefined,
  );
  expect(seen).toEqual(expected);
}

export async function expectShown(within: Page | Locator, text: string | RegExp): Promise<void> {
  await within.getByText(text).filter({ visible: true }).first().waitFor();
}

export async function expectAccessible(page: Page): Promise<void> {
  await page.evaluate(axe.source);
  // Colours are judged as they end up, not half-way through a transition.
  await page.waitForFunction(() =>
    document.getAnimations().every((animation) => !(animation instanceof CSSTransition)),
  );
  const { violations } = await page.evaluate<axe.AxeResults>('axe.run({ preload: false })');
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(
    serious.flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`)),
  ).toEqual([]);
}
