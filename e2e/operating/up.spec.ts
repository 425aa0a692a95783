import { existsSync, chmodSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { startRedisServer } from '@fleetfind/redis-server';
import { makeTree, removeTrees, until } from '@fleetfind/testkit';
import { descendantsOf, fleetfind, startUp, stillAlive, stopServices, type Up } from './commands';

let root: string;
let dir: string;

const start = (...flags: string[]) => startUp(dir, ['--root', root, '--name', 'here', ...flags]);
const logsFoundBy = async ({ api }: Up) => (await api.search({ query: { names: ['*.log'] } })).files;
const redisOf = ({ process }: Up) =>
  descendantsOf(process.pid).find((pid) => /^(redis|valkey)/.test(readFileSync(`/proc/${pid}/comm`, 'utf8')))!;

beforeEach(() => {
  root = makeTree({ 'a.log': 'hello\n' });
  dir = `${root}/data`;
});
afterEach(stopServices);
afterAll(removeTrees);

it('serves the console, signs in by its link, searches, and keeps its secrets', async () => {
  const up = await start();
  const [url, code] = up.link.split('/#code=');
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect(await (await fetch(`${url}/`)).text()).toContain('<script');
  expect(await up.api.json('/api/sign-in', { body: { code } })).toMatchObject({ role: 'admin' });
  expect(await logsFoundBy(up)).toEqual([`${root}/a.log`]);

  expect(up.process.output).not.toContain(up.api.token);
  expect([dir, `${dir}/admin-token`].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  expect((await up.api.search({ query: { content: { pattern: '.', regex: true } } })).files).toEqual([`${root}/a.log`]);

  expect((await fleetfind(['hosts'], { FLEETFIND_DATA_DIR: dir })).output).toMatch(/here +online/);
  const doctor = await fleetfind(['doctor', '--data-dir', dir]);
  expect(doctor).toMatchObject({ status: 0, output: expect.stringContaining('hosts: 1 of 1 online') });
});

it.each(['SIGINT', 'SIGKILL'] as const)('leaves no process after %s, and comes back as it was', async (signal) => {
  const first = await start();
  const reader = await first.api.as('reader', { role: 'viewer' });
  const family = descendantsOf(first.process.pid);
  expect(family).toContain(redisOf(first));
  expect(await first.process.stop(signal)).toBe(signal === 'SIGINT' ? 0 : null);
  await until(() => stillAlive(family).length === 0);
  expect((await fleetfind(['hosts'], { FLEETFIND_DATA_DIR: dir })).output).toContain('No token is set');

  const second = await start();
  reader.url = second.api.url;
  expect(second.api.token).toBe(first.api.token);
  await until(async () => (await reader.host('here'))?.workers === 1);
  expect(await logsFoundBy({ ...second, api: reader })).toEqual([`${root}/a.log`]);
});

it('takes a blank variable as unset, and one from a CRLF file as it was meant', async () => {
  const env = { FLEETFIND_LISTEN: '', FLEETFIND_PORT: ' ', FLEETFIND_REDIS_URL: '\r', FLEETFIND_LOG_LEVEL: 'warn\r' };
  const { api } = await startUp(makeTree(), ['--no-agent'], env);
  expect(await api.json('/api/health')).toMatchObject({ status: 'ok' });
});

it('says at once that a root does not exist', async () => {
  const { process } = await start('--root', `${root}/typo`);
  expect(process.output).toMatch(/A root cannot be searched for now: .*\/typo/);
});

it('starts Redis again when it dies', async () => {
  const up = await start();
  process.kill(redisOf(up), 'SIGKILL');
  await up.process.waitFor(() => up.process.output.includes('Starting Redis again'));
  expect(await until(async () => (await logsFoundBy(up))[0])).toBe(`${root}/a.log`);
});

it('stops with the reason when Redis keeps dying', async () => {
  const up = await start();
  await until(() => !up.process.running || !process.kill(redisOf(up), 'SIGKILL'));
  expect(await up.process.exited).toBe(2);
  await until(() => /^fleetfind: .*Redis ended with SIGKILL/m.test(up.process.output));
});

it('names a port or a data directory that is in use, and leaves the first one serving', async () => {
  const up = await start();
  const { port } = new URL(up.api.url);
  const samePort = await fleetfind(['up', '--port', port]);
  expect(samePort).toMatchObject({ status: 2, output: expect.stringContaining(`Port ${port} is in use`) });
  const sameDir = await fleetfind(['up', '--port', '0', '--data-dir', dir]);
  expect(sameDir).toMatchObject({ status: 2, output: expect.stringContaining('in use by another fleetfind up') });
  expect((await fleetfind(['hosts'], { FLEETFIND_DATA_DIR: dir })).status).toBe(0);
});

it.each([
  ['up', { format: 'fleetfind up 2\n' }, 'Upgrade fleetfind'],
  ['up', { 'notes.txt': '' }, 'holds other files'],
  ['agent', { 'notes.txt': '' }, 'holds other files'],
])('%s leaves a directory with %j untouched', async (command, files, message) => {
  const foreign = makeTree(files);
  chmodSync(foreign, 0o755);
  const refusal = await fleetfind([command, '--data-dir', foreign], { FLEETFIND_PORT: '0' });
  expect(refusal).toMatchObject({ status: 2, output: expect.stringContaining(message) });
  expect([readdirSync(foreign), statSync(foreign).mode & 0o777]).toEqual([Object.keys(files), 0o755]);
});

it('goes on without its agent once that host is revoked, also after a restart', async () => {
  const first = await start();
  await first.api.json('/api/hosts/here', { method: 'DELETE' });
  await first.process.waitFor(() => first.process.output.includes('This machine is not searched'));
  await first.process.stop();

  const second = await start();
  expect(second.process.output).toContain('This machine is not searched');
  expect(await second.api.host('here')).toBeUndefined();
});

it("uses the operator's Redis and admin token when they are set", async () => {
  const redis = await startRedisServer({ dir: makeTree() });
  const env = { FLEETFIND_REDIS_URL: redis.url, FLEETFIND_ADMIN_TOKEN: 'a-preset-admin-token' };
  try {
    const up = await startUp(dir, ['--root', root], env);
    expect(up.api.token).toBe('a-preset-admin-token');
    expect(await logsFoundBy(up)).toEqual([`${root}/a.log`]);
    expect(existsSync(`${dir}/redis`)).toBe(false);
    await up.process.stop();
  } finally {
    await redis.stop();
  }
});
