import { makeTree, removeTrees, ServiceProcess, startFleet, until } from '@fleetfind/testkit';
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';

let fleet;
let root;

beforeAll(async () => {
  root = makeTree({ 'a.log': 'text\n' });
  fleet = await startFleet({ hosts: { 'web-01': { roots: [root], labels: { role: 'web' } } } });
});

afterAll(async () => {
  await fleet?.stop();
  removeTrees();
});

const joinToken = async (terms = {}) => (await fleet.json('/api/join-tokens', { body: terms })).token;
const enrol = (token, name, password = name, labels = {}) =>
  fleet.fetch('/api/enrol', {
    body: { token, name, labels, passwordSha256: createHash('sha256').update(password).digest('hex') },
  });
const stateOf = async (host) => (await fleet.search({ query: { hosts: [host] } })).states[host];

describe('joining', () => {
  it('lists the host, and keeps its credentials private', async () => {
    await until(async () => (await fleet.host('web-01')).index.state === 'ready');
    expect(await fleet.host('web-01')).toMatchObject({
      labels: { role: 'web' },
      roots: [root],
      online: true,
      workers: 1,
      concurrency: 4,
      version: '0.1.0',
      running: 0,
      queued: 0,
    });
    expect(statSync(fleet.dataDir('web-01')).mode & 0o777).toBe(0o700);
    expect(statSync(`${fleet.dataDir('web-01')}/identity.json`).mode & 0o777).toBe(0o600);
  });

  it('gives one line to paste, whose token opens nothing else', async () => {
    const { token, command } = await fleet.json('/api/join-tokens', { method: 'POST' });
    expect(command).toBe(`FLEETFIND_JOIN_TOKEN=${token} fleetfind agent --join ${fleet.url}`);
    expect((await fleet.fetch('/api/hosts', { headers: { authorization: `Bearer ${token}` } })).status).toBe(401);
  });

  it("never reveals the gateway's own Redis password", async () => {
    const reply = await (await enrol(await joinToken(), 'plain')).text();
    expect(reply).toContain(`127.0.0.1:${fleet.redis.port}`);
    expect(reply).not.toContain(new URL(fleet.redis.url).password);
  });

  it('cannot take over a name that is in use, in any case', async () => {
    expect((await enrol(await joinToken(), 'WEB-01')).status).toBe(409);
    expect(await stateOf('web-01')).toBe('complete');
  });

  it('counts uses, but not a repeated request', async () => {
    const token = await joinToken({ uses: 1, labels: { env: 'prod' } });
    expect((await enrol(token, 'once', 'once', { env: 'mine', rack: 'r1' })).status).toBe(200);
    expect((await enrol(token, 'once')).status).toBe(200);
    expect((await enrol(token, 'twice')).status).toBe(401);
    expect((await fleet.host('once')).labels).toEqual({ env: 'prod', rack: 'r1' });
  });

  it('ends when the token expires', async () => {
    const token = await joinToken({ ttlSeconds: 1 });
    await until(async () => (await enrol(token, 'web-01', 'another')).status === 401);
    expect(await (await enrol(token, 'late')).json()).toMatchObject({ code: 'bad-join-token' });
  });

  it('is refused over plain HTTP to anything but loopback, before anything is sent', async () => {
    const agent = new ServiceProcess(['agent', '--join', 'http://gateway.invalid', '--data-dir', makeTree()], {
      FLEETFIND_JOIN_TOKEN: 'token',
    });
    expect(await agent.exited).toBe(2);
    await until(() => agent.output.includes('not encrypted'));
  });
});

describe('an enrolled host', () => {
  it("keeps an admin's labels and concurrency across restarts, whatever its flags say", async () => {
    await fleet.addHost('tuned', { roots: [root], labels: { role: 'old' }, concurrency: 2 });
    expect((await fleet.host('tuned')).concurrency).toBe(2);
    await fleet.json('/api/hosts/tuned', { method: 'PATCH', body: { concurrency: 7, labels: { role: 'new' } } });
    await fleet.restartAll();
    expect(await fleet.host('tuned')).toMatchObject({ concurrency: 7, labels: { role: 'new' }, online: true });
  });

  it('answers again by itself after Redis restarts', async () => {
    await fleet.redis.stop();
    await until(async () => (await fleet.fetch('/api/health')).status === 503);
    const refused = await fleet.fetch('/api/ai-search', { body: { query: {} } });
    expect([refused.status, (await refused.json()).code]).toEqual([503, 'redis-unavailable']);
    await fleet.startRedis();
    await fleet.untilOnline('web-01');
    expect(await stateOf('web-01')).toBe('complete');
  });

  it('is cut off when revoked, and only a new token lets it back in', async () => {
    const agent = await fleet.addHost('doomed', { roots: [root] });
    await fleet.json('/api/hosts/doomed', { method: 'DELETE' });
    expect(await agent.exited).toBe(2);
    await until(() => agent.output.includes('revoked'));
    agent.start();
    expect(await agent.exited).toBe(2);
    expect(await fleet.host('doomed')).toBeUndefined();
    agent.env.FLEETFIND_JOIN_TOKEN = await joinToken();
    await fleet.reviveAgent('doomed');
    expect(await stateOf('doomed')).toBe('complete');
  });

  it('never shows its own credentials, though they lie within a root', async () => {
    await fleet.addHost('inward', { roots: [fleet.dataDir('inward')] });
    const path = `${fleet.dataDir('inward')}/identity.json`;
    const turn = await fleet.search({ query: { hosts: ['inward'], content: { pattern: 'password' } } });
    expect(turn.of('host')).toMatchObject([{ state: 'partial', skipped: [{ reason: 'secret', samples: [path] }] }]);
    expect(turn.raw).not.toContain(JSON.parse(readFileSync(path, 'utf8')).password);
    expect((await fleet.fetch(`/api/files?host=inward&path=${path}`)).status).toBe(403);
  });
});
