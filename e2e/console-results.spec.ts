import { makeTree, removeTrees, startFleet, type TestFleet } from '@fleetfind/testkit';
import { readFileSync, statSync, utimesSync } from 'node:fs';
import {
  ask,
  button,
  composer,
  ended,
  expectShown,
  expectSoon,
  PLAIN_HTTP_HOST,
  rowsOf,
  send,
  sendForm,
  turnAfter,
  withConsole,
} from './console-harness';

const openConsole = withConsole();
const HOSTILE_NAME = '<img src=x onerror=alert(1)>.html';
const HOSTILE_LINE = '<script>alert(2)</script> ![x](http://console.test/x.png) [y](javascript:alert(3)) bait';
const numbered = (count: number, name: (at: number) => string) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [name(at), '']));

const root = makeTree({
  'var/log/nginx/nginx-access.log': 'x'.repeat(3_000),
  'var/log/nginx/nginx-error.log': 'one\ntwo\nupstream timed out\nfour\n连接 timed out\nsix\nseven\n',
  'var/log/nginx/nginx-old.log': 'x'.repeat(500),
  'var/log/nginx/nginx.pid': '1\n',
  'var/log/messages.log': '',
  'odd [dir]*/sub/inner.txt': '',
  'odd [dir]*/target.cfg': '',
  'odd d/decoy.txt': '',
  'keys/id_rsa': '',
  [`html/${HOSTILE_NAME}`]: `${HOSTILE_LINE}\n`,
  'disguised/\u202Esi/\u202Egol.exe': 'a \u202Elure\n',
  ...numbered(3_000, (at) => `many/file-${at}.dat`),
});
const logs = `${root}/var/log`;
const own = makeTree({ 'only-here.sql': '' });
let fleet: TestFleet;

beforeAll(async () => {
  const monthAgo = new Date(Date.now() - 30 * 86_400_000);
  utimesSync(`${logs}/nginx/nginx-old.log`, monthAgo, monthAgo);
  fleet = await startFleet({
    hosts: {
      'web-01': { roots: [root], labels: { role: 'web' } },
      'db-01': { roots: [root, own], labels: { role: 'db' } },
    },
  });
});
afterAll(async () => {
  await fleet.stop();
  removeTrees();
});

const [access, error, old] = ['access', 'error', 'old'].map((name) => `${logs}/nginx/nginx-${name}.log`) as [
  string,
  string,
  string,
];

describe('asking', () => {
  it('finds the recent nginx logs from a request in Chinese, and shows how it was understood', async () => {
    const page = await openConsole(fleet, { locale: 'zh-CN' });
    const turn = await ask(page, `帮我在 ${logs} 下找最近3天改过的 .log 文件，名字里带 nginx 的`);
    await expectSoon(
      () => rowsOf(turn),
      ['db-01', 'web-01'].flatMap((host) => [host, `${logs}/nginx`, access, error]),
    );
    await expectShown(turn, '已覆盖 2 / 2 台主机');
    await expectShown(turn, '2.93 KiB');
    await button(turn, '修改文件名：*nginx*.log').waitFor();
    await expectShown(turn, `find -H ${logs} \\( -type f -o -type l \\) -iname '*nginx*.log' -mtime -3`);
  });

  it('runs a query again with one chip changed and one removed', async () => {
    const page = await openConsole(fleet);
    const first = await ended(sendForm(page, { Hosts: 'web-01', Names: '*.pid', 'Modified since': '3d' }));
    await button(first, 'Remove Modified since').click();
    await button(first, 'Edit Names: *.pid').click();
    await page.getByRole('dialog').getByRole('textbox').fill('*-old.log');
    await button(page, 'Apply').click();
    const second = await ended(turnAfter(page, () => button(first, 'Run edited query').click()));
    await expectSoon(() => rowsOf(second, 'file'), [old]);
    await button(first, 'Edit Names: *.pid').waitFor();
  });

  it.each([/^Edit Names/, 'All fields'])('takes the keyboard along to the turn that %s starts', async (opener) => {
    const page = await openConsole(fleet);
    await button(await ask(page, 'find *.pid'), opener).press('Enter');
    const names = page.getByRole('dialog').getByRole('textbox', { name: 'Names' });
    await names.fill('*-old.log');
    const second = await ended(turnAfter(page, () => names.press('Enter')));
    await expectSoon(() => second.evaluate((turn) => turn === document.activeElement), true);
  });

  it('names what is wrong in the form, and keeps what was typed', async () => {
    const page = await openConsole(fleet);
    await button(page, 'Form').click();
    await page.getByLabel('Paths').fill('var/log');
    await page.getByLabel('Size at least').fill('big');
    await button(page, 'Run').click();
    await expectShown(page, 'must be an absolute path');
    await expectShown(page, 'Write a size such as');
    expect(await page.getByLabel('Paths').inputValue()).toBe('var/log');
  });

  it('completes labels and names in the host picker', async () => {
    const page = await openConsole(fleet);
    await button(page, 'Form').click();
    const picker = page.getByRole('combobox', { name: 'Hosts' });
    await picker.pressSequentially('db');
    await expectSoon(() => page.getByRole('listbox').getByRole('option').allInnerTexts(), ['db-01', 'role=db\n1 host']);
    for (const key of ['ArrowDown', 'ArrowDown', 'Enter']) await picker.press(key);
    await expectShown(page, '1 host: db-01');
    expect(await picker.inputValue()).toBe('role=db ');
  });
});

describe('results', () => {
  it('groups by path, sorts, filters and folds', async () => {
    const page = await openConsole(fleet);
    const turn = await ended(sendForm(page, { Names: 'nginx-*.log' }));
    await button(turn, 'By path').click();
    await turn.getByLabel('Order').selectOption('largest');
    await expectSoon(() => rowsOf(turn, 'path'), [access, old, error]);
    await turn.getByLabel('Filter results').fill('WEB error');
    await expectSoon(() => rowsOf(turn), [error, error]);
    await expectShown(turn, '1 of 6 shown');
    await button(turn, 'Fold all').click();
    await expectSoon(() => rowsOf(turn), [error]);
  });

  it('filters by a click on either chart', async () => {
    const page = await openConsole(fleet);
    const turn = await ended(sendForm(page, { Names: 'nginx-*.log' }));
    await button(turn.getByRole('figure', { name: 'Hits by host' }), 'web-01: 3').click();
    await turn.getByRole('figure', { name: 'Hits by modification time' }).getByRole('button').first().click();
    await expectSoon(() => rowsOf(turn), ['web-01', `${logs}/nginx`, old]);
    await button(turn, 'Clear the filter web-01').click();
    await expectSoon(() => rowsOf(turn, 'file'), [old, old]);
  });

  it('highlights matches, and shows each line of context once', async () => {
    const page = await openConsole(fleet);
    const turn = await ended(
      sendForm(page, { Hosts: 'web-01', Paths: logs, Contains: 'timed out', 'Context lines': '1' }),
    );
    await expectSoon(() => rowsOf(turn, 'line'), ['two', 'upstream timed out', 'four', '连接 timed out', 'six']);
    expect(await turn.locator('mark').allInnerTexts()).toEqual(['timed out', 'timed out']);
  });

  it('says when a limit cut them, shows more on request, and draws only the visible rows', async () => {
    const page = await openConsole(fleet);
    const cut = await ended(sendForm(page, { Hosts: 'web-01', Names: '*.dat' }));
    await expectShown(cut, 'Cut by a limit');
    const more = await ended(turnAfter(page, () => button(cut, 'Show more').click()));
    await expectShown(more, '500 hits');
    const all = await ended(turnAfter(page, () => button(more, 'Show more').click()));
    await expectShown(all, '3,000 hits');
    await all.getByRole('tree').press('End');
    await expectShown(all, 'file-2999.dat');
    expect((await rowsOf(all)).length).toBeLessThan(60);
    expect(await button(all, 'Show more').count()).toBe(0);
  });

  it('loads all the hits of a large turn again after a reload', async () => {
    const page = await openConsole(fleet);
    await ended(sendForm(page, { Names: '*.dat', Limit: '10,000' }));
    await ask(page, 'find *.sql');
    await page.reload();
    const turn = page.getByRole('article').first();
    await button(turn, 'Load all').click();
    await turn.getByLabel('Filter results').fill('file-2999');
    await expectShown(turn, '2 of 6,000 shown');
  });

  it('filters all the hits of an older turn, not only those that the history keeps', async () => {
    const page = await openConsole(fleet);
    await ended(sendForm(page, { Names: '*.dat', Limit: '10,000' }));
    await ask(page, 'find *.sql');
    await page.reload();
    const turn = page.getByRole('article').first();
    await expectShown(turn, 'Showing the first 200 of 6,000 hits.');
    await button(turn.getByRole('figure', { name: 'Hits by host' }), 'db-01: 3,000').click();
    await expectShown(turn, '3,000 of 6,000 shown');
  });

  it("ends the time chart's axis at the newest hit", async () => {
    const turn = await ended(sendForm(await openConsole(fleet, { timezoneId: 'UTC' }), { Names: 'nginx-*.log' }));
    const newest = new Date(Math.max(statSync(access).mtimeMs, statSync(error).mtimeMs));
    const axis = turn.getByRole('figure', { name: 'Hits by modification time' }).locator('[aria-hidden] > span');
    await expectSoon(() => axis.last().innerText(), newest.toISOString().slice(0, 16).replace('T', ' '));
  });

  it('lists the hosts without hits', async () => {
    const turn = await ask(await openConsole(fleet), 'find *.sql');
    await button(turn, '1 without hits').click();
    expect(await turn.getByRole('region', { name: '1 without hits' }).innerText()).toBe('web-01');
  });

  it('opens a directory whose name looks like a glob, by keyboard alone', async () => {
    const page = await openConsole(fleet);
    const found = await ask(page, 'find target.cfg on web-01');
    await found.getByRole('tree').press('End');
    const listing = await ended(turnAfter(page, () => page.keyboard.press('o')));
    await expectSoon(() => rowsOf(listing, 'file'), [`${root}/odd [dir]*/sub`, `${root}/odd [dir]*/target.cfg`]);
    for (const key of ['End', 'ArrowUp']) await listing.getByRole('tree').press(key);
    const inner = await ended(turnAfter(page, () => page.keyboard.press('Enter')));
    await expectSoon(() => rowsOf(inner, 'file'), [`${root}/odd [dir]*/sub/inner.txt`]);
  });

  it('copies a path over plain HTTP, and reports that it was of use', async () => {
    const url = fleet.url.replace('127.0.0.1', PLAIN_HTTP_HOST);
    const { code } = await fleet.json<{ code: string }>('/api/sign-in-links', { method: 'POST' });
    const page = await openConsole({ url, token: '' }, { signedIn: false, path: `/#code=${code}` });
    expect(await page.evaluate('isSecureContext')).toBe(false);
    const turn = await ask(page, 'find *.sql');
    const row = turn.getByRole('treeitem').last();
    await row.hover();
    const [report] = await Promise.all([
      page.waitForResponse('**/api/usage/interactions'),
      button(row, 'Copy path').click(),
    ]);
    expect([report.status(), report.request().postDataJSON()]).toMatchObject([
      204,
      { host: 'db-01', action: 'copied' },
    ]);
    await composer(page).press('Control+v');
    expect(await composer(page).inputValue()).toBe(`${own}/only-here.sql`);
  });

  it('shows HTML in names, lines and requests as text', async () => {
    const page = await openConsole(fleet);
    const turn = await ended(sendForm(page, { Hosts: 'web-01', Paths: `${root}/html`, Contains: 'bait' }));
    await expectShown(turn, HOSTILE_NAME);
    await expectShown(turn, HOSTILE_LINE);
    await expectShown(await ask(page, HOSTILE_LINE), HOSTILE_LINE);
    expect(await page.locator('main').locator('img, script, a').count()).toBe(0);
  });

  it('lets no name or line reverse its own text, in any view', async () => {
    const page = await openConsole(fleet);
    const where = { Hosts: 'web-01', Paths: `${root}/disguised` };
    const lines = await ended(sendForm(page, { ...where, Contains: 'lure' }));
    await button(lines, 'Timeline').click();
    await lines.getByText('\uFFFDgol.exe:1').click();
    await expectShown(page.getByRole('dialog'), 'a \uFFFDlure');
    expect(await page.getByRole('dialog').innerText()).not.toContain('\u202E');
    await page.keyboard.press('Escape');
    await expectShown(await ended(sendForm(page, { ...where, 'Compare by SHA-256': true })), '\uFFFDgol.exe');
    const usage = await ended(sendForm(page, { ...where, 'Disk usage': 'directory' }));
    await expectShown(usage, '\uFFFDsi');
    await button(lines, 'Files').click();
    await lines.getByRole('tree').press('End');
    await ended(turnAfter(page, () => page.keyboard.press('o')));
    expect(await page.locator('main').innerText()).not.toContain('\u202E');
    await page.getByRole('link', { name: 'Audit' }).click();
    const entry = page.getByRole('row').filter({ hasText: /file\.preview.*\uFFFDgol\.exe/ });
    await button(entry.first(), /Show the whole entry/).click();
    await expectShown(page.getByRole('dialog'), '\uFFFDgol.exe');
    expect(await page.locator('body').innerText()).not.toContain('\u202E');
  });

  it('downloads a file when asked to, but not again when the turn is read again', async () => {
    const page = await openConsole(fleet);
    const downloads: string[] = [];
    page.on('download', (download) => downloads.push(download.suggestedFilename()));
    await Promise.all([page.waitForEvent('download'), ask(page, `download ${access} from web-01`)]);
    await page.reload();
    await expectSoon(() => rowsOf(page.getByRole('article'), 'file'), [access]);
    await Promise.all([page.waitForEvent('download'), ask(page, `download ${error} from web-01`)]);
    expect(downloads).toEqual(['nginx-access.log', 'nginx-error.log']);
  });

  it('previews a file at the line that was asked for, but not again when the turn is read again', async () => {
    const page = await openConsole(fleet);
    await send(page, `open ${error} at line 5 on web-01`);
    await expectShown(page.getByRole('dialog').locator('[aria-current]'), '连接 timed out');
    await page.reload();
    await expectSoon(() => rowsOf(page.getByRole('article'), 'file'), [error]);
    expect(await page.getByRole('dialog').count()).toBe(0);
  });

  it('lets the reader choose when several files fit a request to preview', async () => {
    const page = await openConsole(fleet);
    await ask(page, `open ${error}`);
    await expectShown(page, '2 files match');
    expect(await page.getByRole('dialog').count()).toBe(0);
  });

  it('exports every hit when asked to, in the format that was named', async () => {
    const page = await openConsole(fleet);
    const [download] = await Promise.all([page.waitForEvent('download'), ask(page, 'export *.dat on web-01 as CSV')]);
    expect(download.suggestedFilename()).toMatch(/\.csv$/);
    expect(new Set(readFileSync(await download.path(), 'utf8').match(/file-\d+\.dat/g)).size).toBe(3_000);
  });

  it('saves a search with its words, so that "today" moves on', async () => {
    const page = await openConsole(fleet, { timezoneId: 'Asia/Shanghai' });
    await button(await ask(page, 'logs changed today'), 'Save search').click();
    await page.getByRole('dialog').getByLabel('Name').fill('daily');
    const [saving] = await Promise.all([
      page.waitForRequest('**/api/saved-searches/daily'),
      page.keyboard.press('Enter'),
    ]);
    expect(saving.postDataJSON()).toMatchObject({ message: 'logs changed today', timeZone: 'Asia/Shanghai' });
  });

  it('gives the reasons of hosts, and errors, in Chinese', async () => {
    const page = await openConsole(fleet, { locale: 'zh-CN' });
    const refused = await ask(page, '/nowhere 下的文件');
    await expectShown(refused.getByLabel('覆盖情况').first(), '不在这台主机允许搜索的范围内：/nowhere。');
    expect(await refused.innerText()).not.toMatch(/Outside|allowed/);
    await expectShown(await ask(page, `web-09 上 ${logs} 下的 *.log`), '没有主机匹配“web-09”');
  });

  it('says why a file that was asked for cannot be downloaded', async () => {
    const page = await openConsole(fleet);
    await send(page, `download ${root}/keys/id_rsa from web-01`);
    expect(await page.getByRole('alert').innerText()).toMatch(/secret/);
  });
});
