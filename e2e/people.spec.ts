import type { NewToken, TokenInfo, UserInfo } from '@fleetfind/contracts';
import { ServiceProcess, startFleet, TestApi, type TestFleet } from '@fleetfind/testkit';
import { Redis } from 'ioredis';
import { signedIn, statusOf } from './cookie-client';

const password = 'correct horse battery';
const DELETE = { method: 'DELETE' };
const patch = (body: unknown) => ({ method: 'PATCH', body });
const tokensOf = async (api: TestApi) => (await api.json<{ tokens: TokenInfo[] }>('/api/tokens')).tokens;

let fleet: TestFleet;

describe('users and tokens', () => {
  beforeAll(async () => void (fleet = await startFleet()));
  afterAll(() => fleet.stop());

  it('gives tokens of one name to one user, and removes them with that user', async () => {
    const [wide, narrow] = [await fleet.as('ci', { role: 'searcher' }), await fleet.as('CI', { role: 'viewer' })];
    await narrow.json('/api/saved-searches/mine', { method: 'PUT', body: { query: {} } });
    const { users } = await fleet.json<{ users: UserInfo[] }>('/api/users');
    expect(users.filter(({ name }) => name !== 'admin')).toMatchObject([{ name: 'ci', tokens: 2, hasPassword: false }]);
    expect(await wide.json('/api/saved-searches')).toMatchObject({ savedSearches: [{ name: 'mine' }] });

    await fleet.json('/api/users/ci', DELETE);
    expect([await statusOf(wide), await statusOf(narrow)]).toEqual([401, 401]);
    const namesake = await fleet.as('ci', { role: 'searcher' });
    expect(await namesake.json('/api/saved-searches')).toEqual({ savedSearches: [] });
  });

  it('shows a secret once', async () => {
    const body = { name: 'once', role: 'viewer', label: 'Prometheus' };
    const { token, ...info } = await fleet.json<NewToken>('/api/tokens', { body });
    expect(token).toMatch(/^ff_[\w-]{43}$/);
    expect(await tokensOf(fleet)).toContainEqual(info);
  });

  it('keeps tokens within their account, also when that is narrowed', async () => {
    await fleet.json('/api/users', { body: { name: 'ada', role: 'searcher', hosts: ['web-*'], password } });
    await expect(fleet.as('ada', { role: 'searcher' })).rejects.toThrow('exceeds-account');
    const wide = await fleet.as('ada', { role: 'searcher', hosts: ['web-*'] });
    const narrow = await fleet.as('ada', { role: 'viewer', hosts: ['web-01'] });
    const session = await signedIn(fleet.url, { name: 'ada', password });
    const statuses = () => Promise.all([wide, narrow, session].map((api) => statusOf(api)));

    await fleet.json('/api/users/ada', patch({ role: 'searcher', hosts: ['web-*'], paths: null, oidc: false }));
    expect(await statuses()).toEqual([200, 200, 200]);
    expect(await fleet.json('/api/users/ada', patch({ role: 'viewer' }))).toMatchObject({
      hosts: ['web-*'],
      tokens: 1,
    });
    expect(await statuses()).toEqual([401, 200, 401]);
    expect(await fleet.json('/api/users/ada', patch({ hosts: null }))).not.toHaveProperty('hosts');
  });

  it("ends a user's sessions when an admin resets the password", async () => {
    await fleet.json('/api/users', { body: { name: 'bo', role: 'viewer', password } });
    const session = await signedIn(fleet.url, { name: 'bo', password });
    await fleet.json('/api/users/bo', patch({ password: 'another long password' }));
    expect(await statusOf(session)).toBe(401);
  });

  it.each([
    ['/api/users', { body: { name: 'ADMIN', role: 'viewer' } }, 409, 'has an account already'],
    ['/api/users', { body: { name: 'cy', role: 'viewer', password: 'short' } }, 400, 'at least 12'],
    ['/api/users', { body: { name: '=cmd()', role: 'viewer' } }, 400, 'name'],
    ['/api/tokens', { body: { name: 'cy', role: 'viewer', hosts: [] } }, 400, 'hosts'],
    ['/api/tokens', { body: { name: 'cy', role: 'viewer', path: ['/etc'] } }, 400, 'path'],
    ['/api/tokens', { body: { name: 'cy', role: 'viewer', paths: ['etc'] } }, 400, 'absolute'],
    ['/api/tokens', { body: { name: 'cy', role: 'viewer', paths: ['/var/log/*'] } }, 400, 'not a glob'],
    ['/api/tokens', { body: { name: 'cy', role: 'viewer', hosts: ['*', '！db-01'] } }, 400, 'one name'],
    ['/api/tokens', { body: { name: 'cy', role: 'viewer', hosts: ['!db-01 !db-02'] } }, 400, 'one name'],
    ['/api/users/nobody', patch({ role: 'admin' }), 404, 'no user'],
    ['/api/tokens/none', DELETE, 404, 'No token'],
  ])('refuses %s %j', async (path, call, status, cause) => {
    const response = await fleet.fetch(path, call);
    expect([response.status, await response.text()]).toEqual([status, expect.stringContaining(cause)]);
  });

  it('limits the rate of each user, over all their tokens', async () => {
    const { api } = await fleet.addGateway({ FLEETFIND_REQUESTS_PER_MINUTE: '5' });
    const [first, second, other] = await Promise.all(
      ['eager', 'eager', 'calm'].map(
        async (name) => new TestApi(api.url, (await fleet.as(name, { role: 'viewer' })).token),
      ),
    );
    for (let count = 0; count < 5; count++) expect(await statusOf(first!)).toBe(200);
    const refused = await second!.fetch('/api/me');
    expect([refused.status, refused.headers.get('retry-after')]).toEqual([429, expect.stringMatching(/^[1-6]?\d$/)]);
    expect(await statusOf(other!)).toBe(200);
  });

  it('admits and revokes while Redis is out of memory', async () => {
    const { id, token } = await fleet.json<NewToken>('/api/tokens', { body: { name: 'leaked', role: 'viewer' } });
    const redis = new Redis(fleet.redis.url);
    await redis.config('SET', 'maxmemory', 1);
    try {
      expect(await statusOf(fleet, `/api/tokens/${id}`, DELETE)).toBe(204);
      expect(await statusOf(new TestApi(fleet.url, token))).toBe(401);
    } finally {
      await redis.config('SET', 'maxmemory', 0);
      redis.disconnect();
    }
  });
});

describe('admins', () => {
  beforeEach(async () => void (fleet = await startFleet()));
  afterEach(() => fleet.stop());

  it('cannot remove the last one, in any way', async () => {
    const [preset] = await tokensOf(fleet);
    await fleet.as('limited', { role: 'admin', hosts: ['web-*'] });
    await fleet.json('/api/tokens', { body: { name: 'passing', role: 'admin', ttlSeconds: 600 } });
    await fleet.json('/api/users', { body: { name: 'no way in', role: 'admin' } });
    await expect(fleet.json(`/api/tokens/${preset!.id}`, DELETE)).rejects.toThrow('last-admin');
    for (const call of [DELETE, patch({ role: 'searcher' }), patch({ paths: ['/etc'] })]) {
      await expect(fleet.json('/api/users/admin', call)).rejects.toThrow('last-admin');
    }
  });

  it('cannot remove each other at once, through two gateways', async () => {
    const urls = [fleet.url, (await fleet.addGateway()).api.url];
    let survivor = { name: 'admin', token: fleet.token };
    for (let round = 0; round < 10; round++) {
      const name = `rival-${round}`;
      const pair = [
        survivor,
        { name, token: (await new TestApi(fleet.url, survivor.token).as(name, { role: 'admin' })).token },
      ];
      const apis = pair.map(({ token }, side) => new TestApi(urls[side]!, token));
      await Promise.all(apis.map((api, side) => statusOf(api, `/api/users/${pair[1 - side]!.name}`, DELETE)));
      const statuses = await Promise.all(apis.map((api) => statusOf(api)));
      expect(statuses.toSorted((a, b) => a - b)).toEqual([200, 401]);
      survivor = pair[statuses.indexOf(200)]!;
    }
  });

  it('replace the preset token by changing it, and a revoked one stays revoked', async () => {
    const preset = new TestApi(fleet.url, 'the-second-preset-token');
    const other = await fleet.as('admin', { role: 'admin' });
    const start = async () => (await fleet.addGateway({ FLEETFIND_ADMIN_TOKEN: `${preset.token}\n` })).process;
    await start();
    expect(await Promise.all([fleet, preset, other].map((api) => statusOf(api)))).toEqual([401, 200, 200]);

    await other.json(`/api/tokens/${(await tokensOf(other)).find((token) => token.preset)!.id}`, DELETE);
    expect((await start()).output).toContain('FLEETFIND_ADMIN_TOKEN was revoked');
    expect(await statusOf(preset)).toBe(401);
  });

  it.each([
    ['FLEETFIND_ADMIN_TOKEN', 'too-short'],
    ['FLEETFIND_OIDC_ISSUER', 'http://sso.example'],
  ])('are told at start that %s is unusable', async (variable, value) => {
    const gateway = new ServiceProcess(['gateway', '--port', '0'], {
      FLEETFIND_REDIS_URL: fleet.redis.url,
      [variable]: value,
    });
    await expect(gateway.waitFor(() => /listening/.exec(gateway.output)).finally(() => gateway.kill())).rejects.toThrow(
      variable,
    );
  });
});
