import type { TokenInfo, UserInfo } from '@fleetfind/contracts';
import { makeTree, removeTrees, startFleet, TestApi, type TestFleet } from '@fleetfind/testkit';
import type { Page } from 'playwright-core';
import { button, expectAccessible, expectShown, expectSoon, withConsole } from './console-harness';
import { signedIn, statusOf } from './cookie-client';

const password = 'correct horse battery';
const openConsole = withConsole();
let fleet: TestFleet;

beforeAll(async () => void (fleet = await startFleet({ hosts: { 'web-01': { roots: [makeTree()] } } })));
afterAll(async () => {
  await fleet.stop();
  removeTrees();
});

const userNamed = async (name: string) =>
  (await fleet.json<{ users: UserInfo[] }>('/api/users')).users.find((user) => user.name === name);
const field = (page: Page, label: string) => page.getByRole('dialog').getByLabel(label, { exact: true });

async function submit(page: Page, label: string) {
  await button(page.getByRole('dialog'), label).click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
}

it('adds, changes and removes a user', async () => {
  const page = await openConsole(fleet, { path: '/people' });
  await button(page, 'Add user').click();
  await field(page, 'Name').fill('张伟');
  await field(page, 'Role').selectOption('searcher');
  await field(page, 'Hosts').fill('wbe-*');
  await expectShown(page, 'Matches 0 of 1 host now.');
  await field(page, 'Hosts').fill(' web-* \n\n');
  await field(page, 'Paths').fill('var/log');
  await field(page, 'Password').fill(password);
  await button(page.getByRole('dialog'), 'Add').click();
  await expectShown(page.getByRole('dialog'), 'must be an absolute path');
  await expectAccessible(page);
  await field(page, 'Paths').fill('/var/log');
  await submit(page, 'Add');
  const session = await signedIn(fleet.url, { name: '张伟', password });
  expect(await session.json('/api/me')).toEqual({
    name: '张伟',
    role: 'searcher',
    hosts: ['web-*'],
    paths: ['/var/log'],
  });

  await button(page, 'Edit 张伟').click();
  await field(page, 'Paths').fill('');
  await submit(page, 'Save');
  expect(await userNamed('张伟')).toMatchObject({ hosts: ['web-*'], hasPassword: true });
  expect(await userNamed('张伟')).not.toHaveProperty('paths');

  await button(page, 'Remove 张伟').click();
  await submit(page, 'Remove');
  await page.getByRole('row', { name: '张伟' }).waitFor({ state: 'detached' });
  expect(await userNamed('张伟')).toBeUndefined();
});

it('makes a token by keyboard alone, shows it once, and revokes it', async () => {
  const label = '<img src=x onerror=alert(1)>';
  const page = await openConsole(fleet, { path: '/people' });
  await button(page, 'New token').press('Enter');
  await field(page, 'User').and(page.locator(':focus')).waitFor();
  for (const text of ['ci', label]) {
    await page.keyboard.type(text);
    await page.keyboard.press('Tab');
  }
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Shift+Tab');
  await page.keyboard.press('Enter');
  const api = new TestApi(fleet.url, await page.getByRole('dialog').locator('code').innerText());
  expect(await api.json('/api/me')).toEqual({ name: 'ci', role: 'viewer' });
  const { tokens } = await fleet.json<{ tokens: TokenInfo[] }>('/api/tokens');
  const { createdAt, expiresAt } = tokens.find(({ name }) => name === 'ci')!;
  expect(Date.parse(expiresAt!) - Date.parse(createdAt)).toBe(7 * 86_400_000);
  await button(page, 'Copy the token').and(page.locator(':focus')).waitFor();
  await page.keyboard.press('Escape');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await expectShown(page, label);
  expect(await page.content()).not.toContain(api.token);

  await button(page, `Revoke the token ci / ${label}`).press('Enter');
  await submit(page, 'Revoke');
  expect(await statusOf(api)).toBe(401);
});

it('says why the last admin stays', async () => {
  const page = await openConsole(fleet, { path: '/people' });
  await button(page, 'Remove admin').click();
  await button(page.getByRole('dialog'), 'Remove').click();
  await expectShown(page.getByRole('dialog'), 'would leave no admin');
});

it('lets a viewer change their password, and shows them no page for admins', async () => {
  await fleet.json('/api/users', { body: { name: 'vera', role: 'viewer', password } });
  const page = await openConsole(await fleet.as('vera', { role: 'viewer' }), { path: '/people' });
  await expectShown(page, 'No such page');
  expect(await page.getByRole('link', { name: /People|Audit|Usage/ }).count()).toBe(0);
  await button(page, 'Change password').click();
  await field(page, 'Current password').fill(password);
  await field(page, 'New password').fill('a new long password');
  await field(page, 'Repeat the new password').fill('a new long passwort');
  await button(page.getByRole('dialog'), 'Save').click();
  await expectShown(page, 'The two new passwords differ');
  await field(page, 'Repeat the new password').fill('a new long password');
  await submit(page, 'Save');
  expect(await statusOf(await signedIn(fleet.url, { name: 'vera', password: 'a new long password' }))).toBe(200);
});

it.each([
  ['en-US', 'light', 1_440, 'Filter by name'],
  ['zh-CN', 'dark', 390, '按名称筛选'],
] as const)('is accessible and filters in %s, %s, %i px wide', async (locale, colorScheme, width, filter) => {
  await fleet.as(`robot-${locale}`, { role: 'searcher', hosts: ['web-*'], paths: ['/var/log'] });
  const page = await openConsole(fleet, { path: '/people', locale, colorScheme, viewport: { width, height: 844 } });
  await expectShown(page, '/var/log');
  await expectAccessible(page);
  await page.getByLabel(filter).fill(locale);
  await expectSoon(() => page.locator('tbody td:first-child').allInnerTexts(), [`robot-${locale}`, `robot-${locale}`]);
});
