import { makeTree, removeTrees, startFleet, type TestFleet } from '@fleetfind/testkit';
import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { button, expectAccessible, expectShown, expectSoon, withConsole } from './console-harness';

const name = '<img src=x onerror=alert(1)>.log';
const root = makeTree({ [name]: '' });
const openConsole = withConsole();
let fleet: TestFleet;

beforeAll(async () => {
  fleet = await startFleet({ hosts: { 'web-01': { roots: [root] } } });
  const ada = await fleet.as('ada', { role: 'viewer' });
  const { turnId } = await ada.search({ query: { names: [name] } });
  await ada.search({ query: { names: ['none'] } });
  const body = { turnId, host: 'web-01', file: `${root}/${name}`, action: 'copied' };
  for (let count = 0; count < 110; count++) await ada.json('/api/usage/interactions', { body });
});

afterAll(async () => {
  await fleet.stop();
  removeTrees();
});

const actions = (page: Page) => page.locator('tbody td:nth-child(4)').allInnerTexts();

it('pages through the trail', async () => {
  const page = await openConsole(fleet, { path: '/audit' });
  await expectSoon(async () => (await actions(page)).length, 100);
  await button(page, 'Show older entries').click();
  await expectSoon(async () => (await actions(page)).at(-1), 'token.preset');
  expect((await actions(page)).filter((action) => action === 'hit.copied')).toHaveLength(110);
  expect(await button(page, 'Show older entries').count()).toBe(0);
});

it('filters the trail, shows an entry as text, and exports the same selection', async () => {
  const page = await openConsole(fleet, { path: '/audit' });
  await page.getByLabel('Kind').selectOption('search');
  await expectSoon(() => actions(page), ['search', 'search']);
  await page.getByLabel('Contains').fill('onerror');
  await expectSoon(() => actions(page), ['search']);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Export CSV' }).click(),
  ]);
  expect(
    readFileSync(await download.path(), 'utf8')
      .trimEnd()
      .split('\r\n'),
  ).toEqual([expect.stringContaining('"time"'), expect.stringContaining(name)]);
  await button(page, /Show the whole entry/).click();
  await expectShown(page.getByRole('dialog'), name);
  await expectAccessible(page);
});

it('shows what happened since the page was last open', async () => {
  const page = await openConsole(fleet, { path: '/audit' });
  await expectSoon(async () => (await actions(page))[0], 'session.open');
  await page.getByRole('link', { name: 'Usage' }).click();
  await expectShown(page, 'Searches a day');
  await fleet.as('later', { role: 'viewer' });
  await page.getByRole('link', { name: 'Audit' }).click();
  await expectSoon(async () => (await actions(page))[0], 'token.create');
});

it('shows usage in figures and charts', async () => {
  const page = await openConsole(fleet, { path: '/usage' });
  await expectSoon(async () => (await page.locator('main dd').allInnerTexts()).slice(0, 4), ['2', '1', '1', '110']);
  const bars = page.getByRole('figure', { name: 'Searches a day' }).locator('[title]');
  expect(await bars.count()).toBe(30);
  await button(page, '7 days').click();
  await expectSoon(() => bars.count(), 7);
  await expectShown(page.getByRole('figure', { name: 'Busiest users' }), 'ada');
  await expectShown(page.getByRole('table'), name);
});

it.each([
  ['/audit', 'en-US', 'light', 1_440, 'Export CSV'],
  ['/audit', 'zh-CN', 'dark', 390, '导出 CSV'],
  ['/usage', 'en-US', 'dark', 1_440, 'Median duration'],
  ['/usage', 'zh-CN', 'light', 390, '耗时中位数'],
] as const)('%s is accessible in %s, %s, %i px wide', async (path, locale, colorScheme, width, text) => {
  const page = await openConsole(fleet, { path, locale, colorScheme, viewport: { width, height: 844 } });
  await page.getByRole('table').waitFor();
  await expectShown(page, text);
  await expectAccessible(page);
});
