import { makeTree, removeTrees, startFleet } from '@fleetfind/testkit';

let fleet;

beforeAll(async () => {
  const files = Object.fromEntries(
    Array.from({ length: 5_000 }, (_, n) => [`${n % 50}/${'name'.repeat(20)}-${n}.txt`, '']),
  );
  fleet = await startFleet({
    hosts: { one: { roots: [makeTree(files)] } },
    env: { FLEETFIND_TURN_MB: '0.5', FLEETFIND_TURNS_PER_USER: '2' },
  });
});

afterAll(async () => {
  await fleet?.stop();
  removeTrees();
});

it('cuts a turn at its bytes, keeps what it has, and says why', async () => {
  const turn = await fleet.search({ query: { limit: 10_000 } });
  expect(turn.files.length).toBeGreaterThan(1_000);
  expect(turn.of('host')).toMatchObject([
    { state: 'truncated', hits: turn.files.length, reason: expect.stringContaining('0.5 MB') },
  ]);
  expect(turn.done).toEqual({ type: 'done', total: turn.files.length, truncated: true, outcome: 'complete' });
});

it("refuses a user's turn beyond the limit, but not a resume or another user's", async () => {
  const request = (requestId) => ({ query: { names: ['*-1.txt'], follow: true }, requestId });
  const running = [await fleet.open(request('first')), await fleet.open(request('second'))];
  const refused = await fleet.fetch('/api/ai-search', { body: request('third') });
  expect([refused.status, await refused.json()]).toEqual([
    429,
    { code: 'too-many-turns', message: expect.stringContaining('2 turns') },
  ]);
  const resumed = await (await fleet.open(request('first'))).readUntil(({ events }) => events.length);
  const other = await fleet.as('other', { role: 'viewer' });
  expect((await other.search({ query: { names: ['*-1.txt'] } })).done.total).toBe(1);
  await fleet.cancel(resumed.turnId);
  await running[0].finish();
  expect((await fleet.search({ query: { names: ['*-1.txt'] } })).done.total).toBe(1);
});
