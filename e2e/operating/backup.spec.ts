import { cpSync, existsSync, rmSync, statSync } from 'node:fs';
import { makeTree, removeTrees, until } from '@fleetfind/testkit';
import { COMMAND, startUp, stopServices, succeed } from './commands';

afterEach(stopServices);
afterAll(removeTrees);

it.each(['running', 'stopped'])('a backup of a %s up restores people, hosts, searches and the audit', async (state) => {
  const root = makeTree({ 'a.log': 'hello\n' });
  const dir = `${makeTree()}/data`;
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
  const copy = (await succeed([...COMMAND, 'backup', `${root}/backups`, '--data-dir', dir])).trim();
  expect(statSync(copy).mode & 0o777).toBe(0o700);
  expect(existsSync(`${dir}/redis/dump.rdb`)).toBe(false);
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
  // The backup lies inside the root, and yet none of it can be read.
  expect((await reader.search({ query: { hosts: ['role=web'], content: { pattern: 'e' } } })).files).toEqual([
    `${root}/a.log`,
  ]);
});
