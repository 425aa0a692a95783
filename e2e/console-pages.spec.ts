import type { JoinToken, SignInLink } from '@fleetfind/contracts';
import { makeTree, removeTrees, ServiceProcess, startFleet, type TestFleet } from '@fleetfind/testkit';
import type { Page } from 'playwright-core';
import {
  ask,
  button,
  ended,
  expectAccessible,
  expectShown,
  expectSoon,
  sendForm,
  withConsole,
} from './console-harness';

const openConsole = withConsole();
const LONG_PATH = `${'二〇二六年第四季度对账与结算任务的历史归档/'.repeat(4)}支付网关回调失败重试明细（含人工复核结果）.log`;
const root = makeTree({
  'a.log': 'before\nan error\n',
  'b.log': 'error\n',
  [LONG_PATH]: `${'很长的一行 '.repeat(60)}error\n`,
});
const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };
let fleet: TestFleet;

async function enrolWithoutAgent(names: string[]): Promise<void> {
  const { token } = await fleet.json<JoinToken>('/api/join-tokens', { body: {} });
  for (const name of names) await fleet.json('/api/enrol', { body: { token, name, passwordSha256: '0'.repeat(64) } });
}

beforeAll(async () => {
  fleet = await startFleet({
    hosts: { 'web-01': { roots: [root], labels: { role: 'web' } }, 'web-02': { roots: [root] } },
  });
  await enrolWithoutAgent(['db-01']);
});
afterAll(async () => {
  await fleet.stop();
  removeTrees();
});

describe('signing in', () => {
  it('works by token, explains a wrong one, and ends with Sign out', async () => {
    const page = await openConsole(fleet, { signedIn: false, path: '/fleet' });
    await button(page, 'With a token').click();
    await page.getByLabel('Token', { exact: true }).fill('not-the-token');
    await page.keyboard.press('Enter');
    await page.getByRole('alert').waitFor();
    await expectAccessible(page);
    await page.getByLabel('Token', { exact: true }).fill(` ${fleet.token} `);
    await page.keyboard.press('Enter');
    await page.getByRole('heading', { name: 'Fleet' }).waitFor();
    await button(page, 'Sign out').click();
    await page.getByRole('heading', { name: 'Sign in' }).waitFor();
    expect((await page.request.get('/api/me')).status()).toBe(401);
  });

  it('works by password, and offers a viewer only what a viewer may do', async () => {
    await fleet.json('/api/users', { body: { name: 'mei', role: 'viewer', password: 'correct horse battery' } });
    const page = await openConsole(fleet, { signedIn: false, path: '/fleet' });
    await page.getByLabel('Name').fill('mei');
    await page.getByLabel('Password', { exact: true }).fill('correct horse battery');
    await page.keyboard.press('Enter');
    await page.getByRole('row', { name: /web-01/ }).waitFor();
    expect(await page.getByRole('navigation').getByRole('link').allInnerTexts()).toEqual([
      'New search',
      'Saved searches',
      'Fleet',
    ]);
    expect(await page.getByRole('table').getByRole('button').count()).toBe(0);
  });

  it('works by a link, whose code leaves the address bar', async () => {
    const { code } = await fleet.json<SignInLink>('/api/sign-in-links', { method: 'POST' });
    const page = await openConsole(fleet, { signedIn: false, path: `/#code=${code}` });
    await expectShown(page, '2 of 3 hosts online');
    expect(page.url()).toBe(`${fleet.url}/`);
  });

  it('says why a link or single sign-on failed', async () => {
    const page = await openConsole(fleet, { signedIn: false, path: '/#code=stale' });
    expect(await page.getByRole('alert').innerText()).toMatch(/link/);
    await page.goto('/#sign-in-error=oidc-no-access');
    await expectShown(page, 'Your account has no access');
  });
});

describe('the fleet page', () => {
  it('changes concurrency and labels live', async () => {
    const page = await openConsole(fleet, { path: '/fleet' });
    await expectShown(page.getByRole('row', { name: /db-01/ }), 'Offline');
    await button(page, 'More searches at once on web-01').click({ clickCount: 2 });
    await expectSoon(async () => (await fleet.host('web-01'))?.concurrency, 6);
    await button(page, 'Edit the labels of web-01').click();
    await page.getByRole('dialog').getByRole('textbox').fill('role=web，env = prod');
    await button(page, 'Save').click();
    await expectShown(page.getByRole('row', { name: /web-01/ }), 'env=prod');
    await page.getByLabel('Filter by name or label').fill('env=prod');
    await expectSoon(() => page.getByRole('table', { name: 'Hosts' }).getByRole('row').count(), 2);
  });

  it('adds a host by the line that it shows, and revokes it', async () => {
    const page = await openConsole(fleet, { path: '/fleet' });
    await button(page, 'Add host').click();
    await page.getByLabel('Labels', { exact: true }).fill('role=cache');
    await button(page, 'Make the line').click();
    const [assignment = '', , ...args] = (await page.getByRole('dialog').locator('code').innerText()).split(' ');
    await expectAccessible(page);
    const flags = ['--name', 'cache-01', '--root', root, '--data-dir', fleet.dataDir('cache-01')];
    const agent = new ServiceProcess([...args, ...flags], { FLEETFIND_JOIN_TOKEN: assignment.split('=')[1] });
    fleet.agents.set('cache-01', [agent]);
    await expectShown(page, 'Joined: cache-01');
    await button(page, 'Done').click();
    await expectShown(page.getByRole('row', { name: /cache-01/ }), 'role=cache');
    await button(page, 'Revoke cache-01').click();
    await button(page.getByRole('dialog'), 'Revoke').click();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    expect(await fleet.host('cache-01')).toBeUndefined();
  });
});

it.each(['/fleet', '/people', '/saved', '/audit', '/usage'])('%s stops loading when it has failed', async (path) => {
  const page = await openConsole(fleet);
  const link = page.locator(`nav a[href="${path}"]`);
  await link.waitFor();
  await page.route('**/api/**', (route) => route.fulfill({ status: 503, json: { code: 'down', message: 'Down.' } }));
  await link.click();
  await button(page, 'Try again').waitFor();
  await expectSoon(() => page.getByText('Loading…').count(), 0);
});

async function expectUsable(page: Page): Promise<void> {
  await expectAccessible(page);
  const overflowing = await page.evaluate(() =>
    [document.documentElement, ...document.querySelectorAll('main > *, main article, [role=dialog]')]
      .filter(({ scrollWidth, clientWidth, classList }) => scrollWidth > clientWidth && !classList.contains('sr-only'))
      .map(({ outerHTML }) => outerHTML.slice(0, 200)),
  );
  expect(overflowing).toEqual([]);
}

describe.each([
  ['light', {}],
  ['dark, on a phone', { colorScheme: 'dark', ...PHONE }],
] as const)('%s', (_, options) => {
  it('searching has no serious accessibility violation, and fits', async () => {
    const page = await openConsole(fleet, options);
    await expectShown(page, 'hosts online');
    await expectUsable(page);
    const turn = await ended(sendForm(page, { Contains: 'error', 'Context lines': '1' }));
    await turn.getByRole('tree').press('ArrowDown');
    await expectUsable(page);
    await button(turn, 'All fields').click();
    await page.getByLabel('Owner', { exact: true }).waitFor();
    await expectUsable(page);
  });

  it.each(['/fleet', '/saved', '/people', '/audit', '/usage', '/nowhere'])('%s has none, and fits', async (path) => {
    const page = await openConsole(fleet, { ...options, path });
    await page.getByRole('heading', { level: 1 }).waitFor();
    await expectSoon(() => page.getByText('Loading…').count(), 0);
    await expectUsable(page);
  });
});

it('keeps the chosen language and theme, which a phone reaches through its menu', async () => {
  const page = await openConsole(fleet, PHONE);
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await button(page, 'Navigation').click();
  expect(await background()).toBe('rgb(255, 255, 255)');
  await button(page, /^Theme/).click();
  await button(page, '中文').click();
  await page.getByRole('link', { name: '主机', exact: true }).click();
  await page.getByRole('heading', { name: '主机列表' }).waitFor();
  await page.reload();
  await page.getByRole('heading', { name: '主机列表' }).waitFor();
  expect([await page.locator('html').getAttribute('lang'), await background()]).toEqual(['zh-CN', 'rgb(21, 24, 30)']);
});

it('maps 1,000 hosts in a few lines, and names every one that is offline', async () => {
  await enrolWithoutAgent(Array.from({ length: 997 }, (_, at) => `edge-${at}`));
  const turn = await ask(await openConsole(fleet), 'find a.log');
  await expectShown(turn, '2 of 1,000 hosts covered');
  const map = turn.getByRole('figure', { name: 'Map of the hosts by state' });
  expect(await map.locator('[title*=Offline]').count()).toBe(998);
  expect((await map.boundingBox())?.height).toBeLessThan(120);
  await button(turn, '990 more').click();
  await expectShown(turn.getByRole('region', { name: 'Coverage' }), /edge-996/);
});
