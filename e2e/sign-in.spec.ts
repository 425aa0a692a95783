import type { AuditPage, NewToken, SignIn, SignInLink } from '@fleetfind/contracts';
import { startFleet, TestApi, until, type TestFleet } from '@fleetfind/testkit';
import { parseSetCookie } from 'cookie';
import { Redis } from 'ioredis';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CookieClient, signedIn, statusOf } from './cookie-client';

const password = 'correct horse battery';
let fleet: TestFleet;

beforeAll(async () => void (fleet = await startFleet()));
afterAll(() => fleet.stop());

const addUser = (name: string) =>
  fleet.json('/api/users', { body: { name, role: 'searcher', paths: ['/etc'], password } });
const trySignIn = (body: SignIn, headers?: Record<string, string>, url = fleet.url) =>
  new CookieClient(url).fetch('/api/sign-in', { body, headers });
const newLink = async (api: TestApi) => (await api.json<SignInLink>('/api/sign-in-links', { method: 'POST' })).code;

describe('a password', () => {
  it("opens a session with the account's rights, however the name is cased or padded", async () => {
    await addUser('Zoë 张');
    const session = await signedIn(fleet.url, { name: ' zoe\u0308 张 ', password });
    expect(await session.json('/api/me')).toEqual({ name: 'Zoë 张', role: 'searcher', paths: ['/etc'] });
  });

  it('is refused in the same words whether or not the name exists', async () => {
    await addUser('known');
    const replies = await Promise.all(
      ['known', 'unknown', 'admin'].map((name) => trySignIn({ name, password: 'wrong' })),
    );
    expect(replies.map(({ status }) => status)).toEqual([401, 401, 401]);
    expect(new Set(await Promise.all(replies.map((reply) => reply.text()))).size).toBe(1);
  });

  it('is rate-limited, whatever address the client claims', async () => {
    await addUser('guessed');
    const guess = (n: number) =>
      trySignIn({ name: 'guessed', password: `guess ${n}` }, { 'x-forwarded-for': `192.0.2.${n}` });
    await Promise.all(Array.from({ length: 10 }, (_, n) => guess(n)));
    const refused = await guess(11);
    expect(refused.status).toBe(429);
    expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(60);
    expect((await trySignIn({ token: fleet.token })).status).toBe(200);
  });

  it('is changed by one who knows it, which ends their other sessions', async () => {
    const name = 'changer';
    await addUser(name);
    const [here, elsewhere] = [
      await signedIn(fleet.url, { name, password }),
      await signedIn(fleet.url, { name, password }),
    ];
    const change = (current: string, next: string) =>
      statusOf(here, '/api/me/password', { body: { current, password: next } });
    expect(await change('not the password', 'a new long password')).toBe(400);
    expect(await change(password, 'short')).toBe(400);
    expect(await change(password, 'a new long password')).toBe(204);
    expect([await statusOf(here), await statusOf(elsewhere)]).toEqual([200, 401]);
    expect((await trySignIn({ name, password })).status).toBe(401);
    expect((await trySignIn({ name, password: 'a new long password' })).status).toBe(200);
  });
});

describe('a session', () => {
  const cookieOf = (response: Response) => parseSetCookie(response.headers.getSetCookie()[0]!);

  it('has a cookie that scripts and other sites cannot use, and that expires in the store too', async () => {
    const cookie = cookieOf(await trySignIn({ token: fleet.token }));
    expect(cookie).toMatchObject({ httpOnly: true, sameSite: 'strict', maxAge: 12 * 3_600 });
    expect(cookie.secure).toBeUndefined();
    const redis = new Redis(fleet.redis.url);
    const lives = await Promise.all((await redis.keys('ff:auth:session:*')).map((key) => redis.ttl(key)));
    redis.disconnect();
    expect(new Set(lives.map((seconds) => Math.round(seconds / 3_600)))).toEqual(new Set([12]));
  });

  it('has a Secure cookie behind a proxy that ends TLS', async () => {
    const gateway = await fleet.addGateway();
    const { api, process } = gateway;
    await process.kill();
    process.args.push('--behind-proxy');
    await fleet.reviveGateway(gateway);
    const response = await trySignIn({ token: fleet.token }, { 'x-forwarded-proto': 'https' }, api.url);
    expect(cookieOf(response)).toMatchObject({ name: '__Host-fleetfind_session', secure: true });
    await process.kill();
  });

  it('ends on the server at sign-out, and leaves its token alone', async () => {
    const session = await signedIn(fleet.url, { token: ` ${fleet.token}\n` });
    const kept = { ...session.cookies };
    await session.json('/api/sign-out', { method: 'POST' });
    await fleet.json('/api/sign-out', { method: 'POST' });
    expect(session.cookies.fleetfind_session).toBeUndefined();
    Object.assign(session.cookies, kept);
    expect([await statusOf(session), await statusOf(fleet)]).toEqual([401, 200]);
  });

  it('does not outlive the token that opened it', async () => {
    const { token } = await fleet.json<NewToken>('/api/tokens', {
      body: { name: 'brief', role: 'viewer', ttlSeconds: 4 },
    });
    const session = await signedIn(fleet.url, { token });
    await until(async () => (await statusOf(session)) === 401);
    await until(async () => (await statusOf(new TestApi(fleet.url, token))) === 401);
    expect(await (await fleet.fetch('/api/tokens')).text()).not.toContain('brief');
  });

  it('is of no use to a page of another origin', async () => {
    const session = await signedIn(fleet.url, { token: fleet.token });
    const mint = (headers: Record<string, string>) =>
      statusOf(session, '/api/tokens', { body: { name: 'x', role: 'viewer' }, headers });
    const foreign: Record<string, string>[] = [
      { 'sec-fetch-site': 'cross-site' },
      { 'sec-fetch-site': 'same-site' },
      { origin: 'https://elsewhere.example' },
      { origin: 'http://127.0.0.1:1' },
      { origin: 'null' },
    ];
    for (const headers of foreign) {
      expect([await mint(headers), (await trySignIn({ token: fleet.token }, headers)).status]).toEqual([403, 403]);
    }
    expect(await statusOf(session, '/api/audit/export', { headers: { 'sec-fetch-site': 'same-site' } })).toBe(403);
    expect([await mint({ origin: fleet.url }), await mint({ 'sec-fetch-site': 'same-origin' })]).toEqual([201, 201]);
  });
});

describe('a sign-in link', () => {
  it("opens the console more than once, with its token's rights, until that token is revoked", async () => {
    const body = { name: 'linked', role: 'viewer', hosts: ['web-*'] };
    const { id, token } = await fleet.json<NewToken>('/api/tokens', { body });
    const code = await newLink(new TestApi(fleet.url, token));
    await signedIn(fleet.url, { code });
    const session = await signedIn(fleet.url, { code });
    expect(await session.json('/api/me')).toEqual(body);
    await fleet.json(`/api/tokens/${id}`, { method: 'DELETE' });
    expect([await statusOf(session), (await trySignIn({ code })).status]).toEqual([401, 401]);
  });

  it('is good for an hour, is no token, and cannot be made by a session', async () => {
    const { code, expiresAt } = await fleet.json<SignInLink>('/api/sign-in-links', { method: 'POST' });
    expect(Math.round((Date.parse(expiresAt) - Date.now()) / 600_000)).toBe(6);
    expect(await statusOf(new TestApi(fleet.url, code))).toBe(401);
    const session = await signedIn(fleet.url, { code });
    expect(await statusOf(session, '/api/sign-in-links', { method: 'POST' })).toBe(403);
    expect(await statusOf(new TestApi(fleet.url, session.cookies.fleetfind_session!))).toBe(401);
  });
});

it('sends a strict policy with the console, its files, errors and streams', async () => {
  const stream = await fleet.search({ message: 'hello' });
  for (const { headers } of [
    ...(await Promise.all(['/', '/people', '/api/none'].map((path) => fleet.fetch(path)))),
    stream.response,
  ]) {
    expect(headers.get('content-security-policy')).toMatch(
      /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
    );
    expect(headers.get('content-security-policy')).not.toContain('unsafe');
    expect(headers.get('x-content-type-options')).toBe('nosniff');
  }
});

it('keeps no secret in the store, the audit trail or the log', async () => {
  await addUser('careful');
  const api = await fleet.as('careful', { role: 'viewer', paths: ['/etc'] });
  const session = await signedIn(fleet.url, { name: 'careful', password });
  await trySignIn({ name: 'a password typed as the name', password });
  await api.fetch(`/api/none?token=${api.token}`);
  const secrets = [
    password,
    'typed as the name',
    fleet.token,
    api.token,
    await newLink(api),
    session.cookies.fleetfind_session!,
  ];
  const dir = join(fleet.dir, 'redis');
  const files = readdirSync(dir, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.aof'));
  const stored = files.map((name) => readFileSync(join(dir, name), 'latin1')).join();
  const trail = JSON.stringify(await fleet.json<AuditPage>('/api/audit?limit=1000'));
  expect(stored).toContain('careful');
  expect(secrets.filter((secret) => (stored + trail + fleet.gateway.output).includes(secret))).toEqual([]);
});
