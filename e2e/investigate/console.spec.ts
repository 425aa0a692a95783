import type { Query } from '@fleetfind/contracts';
import { removeTrees, until, type TestFleet } from '@fleetfind/testkit';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from 'playwright-core';
import {
  ask,
  button,
  ended,
  expectAccessible,
  expectShown,
  expectSoon,
  turnAfter,
  withConsole,
  type ConsoleOptions,
} from '../console-harness';
import { SMALL_FILES, startIncidentFleet, type IncidentFleet } from './incident-fleet';

const openConsole = withConsole();
let fleet: TestFleet;
let root: string;
let trees: IncidentFleet['trees'];
let day: string;

beforeAll(async () => ({ fleet, root, trees, day } = await startIncidentFleet()));
afterAll(async () => {
  await fleet.stop();
  removeTrees();
});

/** Every test starts its search from the page of saved searches. */
async function openSearch(query: Query, options: ConsoleOptions = {}): Promise<{ page: Page; turn: Locator }> {
  await fleet.json('/api/saved-searches/case', { method: 'PUT', body: { query } });
  const page = await openConsole(fleet, { path: '/saved', timezoneId: 'UTC', ...options });
  return { page, turn: await turnAfter(page, () => button(page, /^(Run|运行) case$/).click()) };
}

async function downloaded(page: Page, trigger: Locator): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent('download'), trigger.click()]);
  return readFileSync(await download.path());
}

const timelineOf = (turn: Locator) => turn.getByRole('region', { name: 'Matching lines by time' }).getByRole('button');
const titlesOf = (rows: Locator) => rows.evaluateAll((all) => all.map((row) => row.getAttribute('title')));
const timeWindow = (): Query => ({
  paths: [`${root}/log`],
  content: { pattern: 'timeout', since: `${day}T14:00:00Z`, until: `${day}T14:10:00Z` },
});

it('merges a time window into one timeline, and opens a line in context', async () => {
  const { page, turn } = await openSearch(timeWindow());
  const rows = timelineOf(await ended(turn));
  const places = [
    `web-01:${root}/log/app.log:301`,
    `web-02:${root}/log/app.log.1.gz:481`,
    `web-03:${root}/log/app.log:601`,
    `web-01:${root}/log/app.log:721`,
  ];
  await expectSoon(() => titlesOf(rows), places);
  await expectAccessible(page);

  await button(turn, `${day} 14:03:00: 1`).click();
  await expectSoon(() => titlesOf(rows), [places[1]]);
  await rows.press('Enter');
  const preview = page.getByRole('dialog');
  const current = preview.locator('[aria-current]');
  expect(await current.textContent()).toBe(`481${day}T14:03:00.000Z ERROR upstream timeout <b>订单</b>`);
  expect(await current.locator('mark').textContent()).toBe('timeout');
  expect((await current.boundingBox())?.y).toBeLessThan(page.viewportSize()!.height);
  await expectAccessible(page);

  const numbers = () =>
    preview.locator('[data-line]').evaluateAll((all) => all.map((row) => Number(row.getAttribute('data-line'))));
  const range = (first: number, last: number) => Array.from({ length: last - first + 1 }, (_, at) => first + at);
  for (const [name, first, last] of [
    ['Earlier lines', 181, 581],
    ['Earlier lines', 1, 581],
    ['Later lines', 1, 781],
    ['Later lines', 1, 981],
    ['Later lines', 182, 1_181],
    ['Later lines', 201, 1_200],
  ] as const) {
    await button(preview, name).click();
    await expectSoon(numbers, range(first, last));
  }
  await expectShown(preview, 'End of file');

  await preview.getByLabel('Go to line').fill('7');
  await preview.getByLabel('Go to line').press('Enter');
  await expectSoon(() => current.getAttribute('data-line'), '7');
  const bytes = await downloaded(page, preview.getByRole('link', { name: 'Download' }));
  expect(bytes).toEqual(readFileSync(join(trees['web-02'], 'log/app.log.1.gz')));
});

it('follows logs, and keeps the newest line in view until the reader scrolls up', async () => {
  const { turn } = await openSearch({ paths: [`${root}/live/app.log`], hosts: ['web-01'], follow: true });
  const write = (text: string) => appendFileSync(join(trees['web-01'], 'live/app.log'), text);
  await until(() => (write('tick\n'), timelineOf(turn).count()));
  write(`${'filler\n'.repeat(200)}newest\n`);
  await expectShown(turn, 'newest');

  await turn.getByRole('region', { name: 'Matching lines by time' }).evaluate((list) => list.scrollTo(0, 0));
  await button(turn, 'Jump to the newest').waitFor();
  write('later still\n');
  await button(turn, 'Jump to the newest').click();
  await expectShown(turn, 'later still');
  await button(turn.page(), 'Stop').first().click();
  await ended(turn);
});

it('shows the odd host with its diff, and the host that lacks a file', async () => {
  const { page, turn } = await openSearch({ paths: [`${root}/etc`], hash: true });
  const diff = turn.getByRole('figure', { name: 'Changes on web-03 against web-01' });
  expect(await diff.innerText()).toContain('-worker_processes 4;\n+worker_processes 1;\n # 主配置');
  expect(await turn.getByRole('listitem').filter({ hasText: 'etc/motd' }).innerText()).toMatch(
    /Missing · 1 host\s+web-03$/,
  );
  await expectAccessible(page);
});

it('drills from the fleet down to the directory that fills a disk', async () => {
  const { page, turn } = await openSearch({ paths: [`${root}/lib`], totals: { by: 'directory', depth: 1 } });
  const files = `${SMALL_FILES.toLocaleString('en')} files`;
  await button(await ended(turn), /^web-02 .* files$/).click();
  await button(turn, new RegExp(`^${root}/lib `)).press('Enter');
  await expectAccessible(page);
  const deeper = await ended(turnAfter(page, () => button(turn, new RegExp(`^php .*${files}$`)).click()));
  await button(deeper, new RegExp(`^sessions .*${files}$`)).waitFor();
});

it('exports every hit of a search that was cut short', async () => {
  const { page, turn } = await openSearch({ names: ['sess_*'], limit: 10 });
  await button(await ended(turn), 'Export').click();
  await expectAccessible(page);
  const rows = (await downloaded(page, button(page.getByRole('dialog'), 'Download')))
    .toString()
    .trimEnd()
    .split('\r\n');
  expect(rows.filter((row) => row.startsWith('"hit"'))).toHaveLength(SMALL_FILES);
  expect(rows.at(-1)).toMatch(/^"done",+\d+,"complete"/);
});

it('saves a search with its relative time, and removes it, in Chinese on a phone in the dark', async () => {
  const user = await fleet.as('小李', { role: 'viewer' });
  const page = await openConsole(user, { locale: 'zh-CN', colorScheme: 'dark', viewport: { width: 390, height: 800 } });
  await button(await ask(page, '最近3天改过的 nginx.conf'), '保存搜索').click();
  await page.getByRole('dialog').getByLabel('名称', { exact: true }).fill('近期配置');
  await page.keyboard.press('Enter');
  await expectShown(page, '已保存“近期配置”');
  expect(await user.json('/api/saved-searches')).toMatchObject({ savedSearches: [{ query: { modifiedAfter: '3d' } }] });

  await page.goto('/saved');
  await button(page, '删除 近期配置').waitFor();
  await expectAccessible(page);
  await button(page, '删除 近期配置').click();
  await button(page.getByRole('dialog'), '删除').click();
  await expectShown(page, '还没有保存任何搜索');
});
