import { readFileSync } from 'node:fs';
import type { JoinToken } from '@fleetfind/contracts';
import { startRedisServer } from '@fleetfind/redis-server';
import { makeTree, removeTrees, type TestApi } from '@fleetfind/testkit';
import { fleetfind, startService, startUp, stopServices, TlsApi } from './commands';

let pki: string;
let certificate: string[];

const pem = (name: string) => readFileSync(`${pki}/${name}`, 'utf8');

async function expectAHostCanJoin(api: TestApi) {
  const [root, dataDir] = [makeTree({ 'a.log': '' }), makeTree()];
  const { token } = await api.json<JoinToken>('/api/join-tokens', { body: {} });
  const flags = ['--join', api.url, '--name', 'joined', '--root', root, '--data-dir', dataDir];
  const agent = startService(['agent', ...flags], { FLEETFIND_JOIN_TOKEN: token });
  await agent.waitFor(() => agent.output.includes('serving as joined'));
  expect((await api.search({ query: { hosts: ['joined'] } })).files).toEqual([`${root}/a.log`]);
  expect((await fleetfind(['doctor', '--data-dir', dataDir])).output).toMatch(/ok +redis: signed in at rediss:/);
  expect(await agent.stop()).toBe(0);
}

beforeAll(async () => {
  pki = makeTree();
  await fleetfind(['certificate', pki, '127.0.0.1']);
  certificate = ['--tls-cert', `${pki}/server.crt`, '--tls-key', `${pki}/server.key`];
});
afterEach(stopServices);
afterAll(removeTrees);

it("up serves HTTPS with the operator's certificate, and Redis over TLS", async () => {
  const dir = makeTree();
  const { api, link } = await startUp(dir, ['--no-agent', ...certificate]);
  expect(link).toMatch(/^https:\/\/127\.0\.0\.1:/);
  await expectAHostCanJoin(new TlsApi(api.url, api.token, pem('ca.crt')));
  expect(await fleetfind(['backup', `${makeTree()}/copy`, '--data-dir', dir])).toMatchObject({ status: 0 });
});

it('a host joins a server that was set up afresh, with a new CA, by the pasted line alone', async () => {
  const flags = ['--name', 'old-hand', '--data-dir', makeTree(), '--enrol-only'];
  const paste = (url: string, token: string) =>
    fleetfind(['agent', '--join', url, ...flags], { FLEETFIND_JOIN_TOKEN: token });
  const joinToken = async (api: TestApi) => (await api.json<JoinToken>('/api/join-tokens', { body: {} })).token;
  const first = await startUp(makeTree(), ['--no-agent', ...certificate, '--tls-ca', `${pki}/ca.crt`]);
  const firstToken = await joinToken(first.api);
  expect((await paste(first.api.url, firstToken)).status).toBe(0);
  await first.process.stop();
  // A gateway that is merely away does not stop an enrolled host.
  expect((await paste(first.api.url, `another${firstToken}`)).status).toBe(0);

  const otherPki = makeTree();
  await fleetfind(['certificate', otherPki, '127.0.0.1']);
  const otherFlags = ['cert', 'key', 'ca'].flatMap((flag, index) => [
    `--tls-${flag}`,
    `${otherPki}/${['server.crt', 'server.key', 'ca.crt'][index]}`,
  ]);
  const { api } = await startUp(makeTree(), ['--no-agent', ...otherFlags]);
  const token = await joinToken(api);
  expect(await paste(api.url, `wrong${token}`)).toMatchObject({
    status: 2,
    output: expect.stringContaining('The join token is wrong'),
  });
  expect((await paste(api.url, token)).status).toBe(0);
  expect(await api.host('old-hand')).toBeDefined();
});

it('a gateway works on an external rediss://, once it knows its CA', async () => {
  const redis = await startRedisServer({ dir: makeTree(), tls: { cert: pem('server.crt'), key: pem('server.key') } });
  const env = { FLEETFIND_REDIS_URL: redis.url, FLEETFIND_ADMIN_TOKEN: 'a-preset-admin-token' };
  try {
    const doubting = await fleetfind(['doctor'], env);
    expect(doubting).toMatchObject({ status: 2, output: expect.stringMatching(/FAIL +Redis: .*certificate/) });

    const trusting = { ...env, FLEETFIND_REDIS_CA: `${pki}/ca.crt` };
    expect((await fleetfind(['doctor'], trusting)).status).toBe(0);
    const gateway = startService(['gateway', '--port', '0', ...certificate], trusting);
    const url = await gateway.waitFor(() => /listening on (https:\S+)\n/.exec(gateway.output)?.[1]);
    await expectAHostCanJoin(new TlsApi(url, env.FLEETFIND_ADMIN_TOKEN, pem('ca.crt')));
    expect(await gateway.stop()).toBe(0);
  } finally {
    await redis.stop();
  }
});

it('a gateway refuses what would travel unencrypted, before it connects to anything', async () => {
  const redis = await startRedisServer({ dir: makeTree() });
  const refusalOf = async (flags: string[], env = {}) => {
    const variables = { FLEETFIND_REDIS_URL: redis.url, ...env };
    const { status, output } = await fleetfind(['gateway', '--port', '0', ...flags], variables);
    expect(status).toBe(2);
    return output;
  };
  try {
    expect(await refusalOf(['--listen', '0.0.0.0'])).toContain('Plain HTTP on 0.0.0.0');
    expect(await refusalOf(['--public-url', 'http://find.invalid'])).toContain('Use https://');
    const hostsInClear = { FLEETFIND_AGENT_REDIS_URL: 'redis://redis.invalid' };
    expect(await refusalOf(['--behind-proxy'], hostsInClear)).toContain('Redis at redis.invalid unencrypted');
    const malformed = await refusalOf([], { FLEETFIND_REDIS_URL: 'redis://:se/cret@127.0.0.1' });
    expect([malformed.includes('%-encoded'), malformed.includes('cret')]).toEqual([true, false]);
  } finally {
    await redis.stop();
  }
});
