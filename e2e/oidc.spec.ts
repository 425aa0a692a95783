import type { AuditPage } from '@fleetfind/contracts';
import { startFleet, type TestFleet } from '@fleetfind/testkit';
import { launchBrowser } from '@fleetfind/testkit/browser';
import { CookieClient, statusOf } from './cookie-client';
import { IdentityProvider, type Visitor } from './identity-provider';

const provider = new IdentityProvider();
const NO_ACCESS = '/#sign-in-error=oidc-no-access';
const FAILED = '/#sign-in-error=oidc-failed';
let fleet: TestFleet;
let openGateway: string;
let whileDown: string;

const redirectOf = async (client: CookieClient, url: string) => (await client.fetch(url)).headers.get('location')!;
const verified = (name: string): Visitor => ({ sub: name, email: `${name}@example.com`, email_verified: true });
const invite = (name: string) =>
  fleet.json('/api/users', { body: { name: `${name}@example.com`, role: 'searcher', hosts: ['web-*'], oidc: true } });

/** Goes to the provider, and stops at the address that it sends the browser back to. */
async function visit(visitor: Visitor, gateway = fleet.url, alter = (_request: URLSearchParams): void => undefined) {
  provider.visitor = visitor;
  const [browser, atProvider] = [new CookieClient(gateway), new CookieClient(provider.issuer)];
  const start = new URL(await redirectOf(browser, '/api/sign-in/oidc'));
  alter(start.searchParams);
  let callback = start.href;
  while (!callback.startsWith(gateway)) callback = await redirectOf(atProvider, callback);
  return { browser, callback };
}

async function signIn(...args: Parameters<typeof visit>) {
  const { browser, callback } = await visit(...args);
  return { browser, landing: await redirectOf(browser, callback), status: await statusOf(browser) };
}

beforeAll(async () => {
  fleet = await startFleet({ env: await provider.listen() });
  openGateway = (await fleet.addGateway({ FLEETFIND_OIDC_DEFAULT_ROLE: 'viewer' })).api.url;
  whileDown = await redirectOf(new CookieClient(fleet.url), '/api/sign-in/oidc');
  provider.serve([fleet.url, openGateway]);
});

afterAll(async () => {
  provider.close();
  await fleet.stop();
});

it('offers the provider, and says so when that is down', async () => {
  expect(await new CookieClient(fleet.url).json('/api/sign-in')).toEqual({ oidc: true });
  expect(whileDown).toBe(FAILED);
});

it("signs in an invited person with their account's rights, until the invitation is withdrawn", async () => {
  await invite('ada');
  const { browser, landing } = await signIn({ ...verified('ada'), email: 'Ada@Example.com' });
  expect(landing).toBe('/');
  expect(await browser.json('/api/me')).toEqual({ name: 'ada@example.com', role: 'searcher', hosts: ['web-*'] });
  await fleet.json('/api/users/ada@example.com', { method: 'PATCH', body: { oidc: false } });
  expect(await statusOf(browser)).toBe(401);
  expect(await signIn(verified('ada'))).toMatchObject({ landing: NO_ACCESS, status: 401 });
});

it("works in a browser, whose cookies must survive the provider's redirects", async () => {
  await invite('clicker');
  provider.visitor = verified('clicker');
  const browser = await launchBrowser(['--no-proxy-server']);
  try {
    const page = await browser.newPage({ locale: 'en-US' });
    await page.goto(fleet.url);
    await page.locator('a[href="/api/sign-in/oidc"]').click();
    expect(await page.getByRole('navigation').innerText()).toContain('clicker@example.com');
  } finally {
    await browser.close();
  }
});

it('gives an unknown person nothing, and tells the admin who it was', async () => {
  expect(await signIn(verified('stranger'))).toMatchObject({ landing: NO_ACCESS, status: 401 });
  const { entries } = await fleet.json<AuditPage>('/api/audit?category=refusal&limit=1');
  expect(entries).toMatchObject([{ actor: 'stranger@example.com', details: { method: 'oidc' } }]);
});

it('gives an unknown person the default role where one is set', async () => {
  const { browser } = await signIn(verified('newcomer'), openGateway);
  expect(await browser.json('/api/me')).toEqual({ name: 'newcomer@example.com', role: 'viewer' });
});

it("opens no account to one who only has its owner's name", async () => {
  await Promise.all(['kim', 'bound'].map(invite));
  expect((await signIn(verified('bound'))).status).toBe(200);
  const lookalikes: Visitor[] = [
    { ...verified('kim'), email_verified: false },
    { sub: 'kim', email: 'kim@example.com' },
    verified('\u212Aim'),
    { ...verified('bound'), sub: 'successor' },
    { ...verified('other'), email: 'admin' },
  ];
  for (const visitor of lookalikes) {
    expect(await signIn(visitor, openGateway)).toMatchObject({ landing: NO_ACCESS, status: 401 });
  }
});

it.each(['state', 'nonce', 'code_challenge'])('refuses a reply to a request with another %s', async (parameter) => {
  const result = await signIn(verified('altered'), openGateway, (request) => request.set(parameter, 'x'.repeat(43)));
  expect(result).toMatchObject({ landing: FAILED, status: 401 });
});

it('takes a reply only once, only in the browser that asked, and logs none of it', async () => {
  await invite('once');
  const { browser, callback } = await visit(verified('once'));
  const [other, replaying] = [new CookieClient(fleet.url), new CookieClient(fleet.url)];
  Object.assign(replaying.cookies, browser.cookies);
  expect(await redirectOf(other, callback)).toBe(FAILED);
  expect(await redirectOf(browser, callback)).toBe('/');
  expect(await redirectOf(replaying, callback)).toBe(FAILED);
  await fleet.gateway.waitFor(() => fleet.gateway.output.includes('invalid_grant'));
  expect(fleet.gateway.output).not.toContain(new URL(callback).searchParams.get('code'));
});
