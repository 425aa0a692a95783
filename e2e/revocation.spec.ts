import type { NewToken, RunningTurn } from '@fleetfind/contracts';
import { makeTree, removeTrees, startFleet, TestApi, until, type TestFleet } from '@fleetfind/testkit';
import { truncateSync } from 'node:fs';
import { signedIn, statusOf } from './cookie-client';

const password = 'correct horse battery';
const follow = { query: { names: ['app.log'], follow: true, content: { pattern: 'x' } }, abandonAfterSeconds: 600 };
const root = makeTree({ 'app.log': '', 'huge.bin': '' });
truncateSync(`${root}/huge.bin`, 8 * 1024 ** 3);

let fleet: TestFleet;
/** Streams are opened here, and revoked through the first gateway. */
let url: string;

beforeAll(async () => {
  fleet = await startFleet({ hosts: { 'web-01': { roots: [root] } } });
  url = (await fleet.addGateway()).api.url;
});

afterAll(async () => {
  await fleet.stop();
  removeTrees();
});

async function account(name: string) {
  await fleet.json('/api/users', { body: { name, role: 'searcher', password } });
  const { id, token } = await fleet.json<NewToken>('/api/tokens', { body: { name, role: 'searcher' } });
  return { id, bearer: new TestApi(url, token), session: await signedIn(url, { name, password }) };
}

async function following(api: TestApi) {
  return (await api.open(follow)).readUntil((stream) => stream.of('tool_call').length);
}

const runningIds = async () =>
  (await fleet.json<{ turns: RunningTurn[] }>('/api/turns')).turns.map(({ turnId }) => turnId);

/** A stream that ends cleanly without `done` would look like success. */
async function expectStopped(api: TestApi, stream: Awaited<ReturnType<typeof following>>) {
  const outcome = await stream.finish().then(
    () => stream.done?.outcome,
    () => 'broken',
  );
  expect(['broken', 'cancelled']).toContain(outcome);
  expect(await statusOf(api)).toBe(401);
  await until(async () => !(await runningIds()).includes(stream.turnId));
}

it("revoking a token stops its searches, and those of a session made from it, but not the user's others", async () => {
  const { id, bearer, session } = await account('token holder');
  const derived = await signedIn(url, { token: bearer.token });
  const [byToken, byDerived, bySession] = [await following(bearer), await following(derived), await following(session)];
  await fleet.json(`/api/tokens/${id}`, { method: 'DELETE' });
  await expectStopped(bearer, byToken);
  await expectStopped(derived, byDerived);
  expect(await runningIds()).toEqual([bySession.turnId]);
  await session.cancel(bySession.turnId);
  expect((await bySession.finish()).done?.outcome).toBe('cancelled');
});

it('revoking a token breaks its download, and its reading of a turn that goes on', async () => {
  const { id, bearer, session } = await account('reader');
  const started = await following(session);
  const attached = await bearer.attach(started.turnId);
  const exported = await bearer.fetch(`/api/turns/${started.turnId}/export`);
  const download = await bearer.fetch(`/api/files?host=web-01&path=${root}/huge.bin`);
  expect([exported.status, download.status]).toEqual([200, 200]);
  await fleet.json(`/api/tokens/${id}`, { method: 'DELETE' });
  await expect(attached.finish()).rejects.toThrow('terminated');
  await expect(exported.text()).rejects.toThrow('terminated');
  await expect(download.body!.pipeTo(new WritableStream())).rejects.toThrow('terminated');
  expect(await runningIds()).toContain(started.turnId);
  await started.close();
});

it.each([
  ['removed', { method: 'DELETE' }],
  ['narrowed', { method: 'PATCH', body: { paths: ['/etc'] } }],
])('a user who is %s loses every stream', async (name, call) => {
  const { bearer, session } = await account(name);
  const [byToken, bySession] = [await following(bearer), await following(session)];
  await fleet.json(`/api/users/${name}`, call);
  await expectStopped(bearer, byToken);
  await expectStopped(session, bySession);
});

it("signing out closes the session's streams", async () => {
  const { session } = await account('leaver');
  const stream = await following(session);
  await session.json('/api/sign-out', { method: 'POST' });
  await expectStopped(session, stream);
});
