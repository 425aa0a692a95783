import type { AuditPage } from '@fleetfind/contracts';
import { makeTree, removeTrees, startFleet, type TestFleet } from '@fleetfind/testkit';
import { signedIn, statusOf } from './cookie-client';

let fleet: TestFleet;

afterAll(async () => {
  await fleet?.stop();
  removeTrees();
});

it('keeps accounts, tokens, hosts, conversations, saved searches and the audit through kill -9 of everything', async () => {
  const root = makeTree({ 'a.log': 'hello\n' });
  fleet = await startFleet({ hosts: { 'web-01': { roots: [root] } } });
  const account = { name: 'ann', password: 'a long enough password' };
  await fleet.json('/api/users', { body: { ...account, role: 'searcher', hosts: ['role=web'] } });
  await fleet.json('/api/hosts/web-01', { method: 'PATCH', body: { concurrency: 7, labels: { role: 'web' } } });
  const ann = await fleet.as('ann', { role: 'searcher', hosts: ['role=web'] });
  const leaver = await fleet.as('leaver', { role: 'viewer' });
  await fleet.json('/api/users/leaver', { method: 'DELETE' });
  await ann.json('/api/saved-searches/logs', { method: 'PUT', body: { query: { names: ['*.log'] } } });
  const turn = await ann.search({ query: { names: ['*.log'] }, sessionId: 'monday' });
  const session = await signedIn(fleet.url, account);
  const stored = () =>
    Promise.all([
      ann.json('/api/saved-searches'),
      ann.json('/api/conversations/monday'),
      session.json('/api/me'),
      fleet.json<AuditPage>('/api/audit').then(({ entries }) => entries),
    ]);
  const before = await stored();
  expect(before.map((part) => JSON.stringify(part))).toEqual(
    ['"logs"', 'a.log', '"ann"', 'host.change'].map((text) => expect.stringContaining(text)),
  );

  // A host must come back on its own credentials.
  delete fleet.agent('web-01').env['FLEETFIND_JOIN_TOKEN'];
  await fleet.restartAll('SIGKILL');

  expect(await stored()).toEqual(before);
  expect((await (await ann.attach(turn.turnId)).finish()).events).toEqual(turn.events);
  expect(await statusOf(leaver)).toBe(401);
  expect(await fleet.host('web-01')).toMatchObject({ concurrency: 7, labels: { role: 'web' }, online: true });
  const afresh = await signedIn(fleet.url, account);
  expect((await afresh.search({ query: { content: { pattern: 'hello' } } })).files).toEqual([`${root}/a.log`]);
});
