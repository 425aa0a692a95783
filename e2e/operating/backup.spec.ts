import { cpSync, existsSync, rmSync, statSync } from 'node:fs';
import { makeTree, removeTrees, until } from '@fleetfind/testkit';
import { fleetfind, startUp, stopServices } from './commands';

afterEach(stopServices);
afterAll(removeTrees);

it.each(['running', 'stopped'])('a backup of a %s up restores people, hosts, searches and the audit', async (state) => {
  const root = makeTree({ 'a.log': '' });
  const [dir, copy] = [`${makeTree()}/data`, `${makeTree()}/backups/monday`];
  const flags = ['--root', root, '--name', 'here'];
  const before = await startUp(dir, flags);
  const reader = await before.api.as('reader', { role: 'searcher' });
  await reader.json('/api/saved-searches/logs', { method: 'PUT', body: { query: { names: ['*.log'] } } });
  await reader.search({ query: { names: ['*.log'] }, sessionId: 'monday' });
  await before.api.json('/api/hosts/here', { method: 'PATCH', body: { labels: { role: 'web' } } });
  const routes = ['/api/saved-searches', '/api/conversations'];
  const kept = await Promise.all(routes.map((route) => reader.json(route)));
  expect(JSON.stringify(kept)).toMatch(/logs.*monday/);

  if (state === 'stopped') await before.process.stop();
  expect(await fleetfind(['backup', copy, '--data-dir', dir])).toMatchObject({ status: 0 });
  expect(statSync(copy).mode & 0o777).toBe(0o700);
  expect(existsSync(`${dir}/redis/dump.rdb`)).toBe(false);
  expect((await fleetfind(['backup', copy, '--data-dir', dir])).output).toContain('exists. Name a new directory');
  await before.process.stop();
  rmSync(dir, { recursive: true });

  cpSync(copy, dir, { recursive: true });
  // The second start reads what Redis made of the snapshot.
  await (await startUp(dir, flags)).process.stop();
  const after = await startUp(dir, flags);
  reader.url = after.api.url;
  expect(await Promise.all(routes.map((route) => reader.json(route)))).toEqual(kept);
  expect(JSON.stringify(await after.api.json('/api/audit'))).toContain('host.change');
  await until(async () => (await reader.host('here'))?.workers === 1);
  expect((await reader.search({ query: { hosts: ['role=web'] } })).files).toEqual([`${root}/a.log`]);
});
