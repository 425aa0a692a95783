import { join, resolve } from 'node:path';
import { makeTree, removeTrees } from '@fleetfind/testkit';
import { agentSettings, type HostFlags } from './agent-settings';

afterAll(removeTrees);

function read(text: string, flags: HostFlags = {}) {
  return agentSettings({ config: join(makeTree({ 'agent.yaml': text }), 'agent.yaml'), ...flags });
}

it('reads a file as editors save it, and keeps labels as written', async () => {
  const text = '\uFEFF# 配置\r\nroots:\r\n  - /数据\r\nlabels:\r\n  version: 1.10\r\n  live: no\r\nconcurrency: 2\r\n';
  expect(await read(text)).toMatchObject({ roots: ['/数据'], labels: { version: '1.10', live: 'no' }, concurrency: 2 });
});

it('lets flags win, adds labels up, and keeps the file and the data private', async () => {
  const flags = { name: 'b', root: ['logs'], label: { env: 'prod' } };
  const settings = await read('name: a\nroots: [/etc]\nlabels: {role: web, env: dev}\ndataDir: /var/d', flags);
  expect(settings).toMatchObject({ name: 'b', roots: [resolve('logs')], labels: { role: 'web', env: 'prod' } });
  expect(settings.privatePaths).toEqual(expect.arrayContaining(['/var/d', expect.stringMatching(/agent\.yaml$/)]));
});

it('accepts the shipped file, an empty one, and keys with nothing under them', async () => {
  expect((await agentSettings({ config: 'deploy/agent.yaml' })).dataDir).toBe('/var/lib/fleetfind-agent');
  expect((await read('')).roots).toBeUndefined();
  expect((await read('labels:\n#  role: web\nsecrets:\n  add:\n')).labels).toEqual({});
});

it.each([
  ['root: [/etc]', 'Unrecognized key: "root"'],
  ['roots:\n#  - /etc', 'roots: must name a directory'],
  ['roots: []', 'roots: must name a directory'],
  ['roots: [var/log]', 'roots.0: must be an absolute path'],
  ['roots: [/a]\nroots: [/b]', 'keys must be unique at line 2'],
  ['concurrency: many', 'concurrency: must be a whole number'],
  ['secrets:\n  add:\n    - *.key', 'Cannot read the configuration file'],
])('refuses %j', async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

it.each<[HostFlags, string]>([
  [{ label: { role: 'web server' } }, 'labels.role: may hold only'],
  [{ root: [''] }, '--root is empty'],
  [{ concurrency: '0' }, 'concurrency'],
  [{ join: 'find.example.com:8080' }, 'must be a URL'],
  [{ config: '/no/such/agent.yaml' }, 'Cannot read the configuration file /no/such/agent.yaml'],
])('refuses the flags %j', async (flags, message) => {
  await expect(agentSettings(flags)).rejects.toThrow(message);
});
