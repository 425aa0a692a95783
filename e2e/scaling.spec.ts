import { makeTree, removeTrees, startFleet, until } from '@fleetfind/testkit';
import { truncateSync } from 'node:fs';

let fleet;
let root;

beforeAll(async () => {
  root = makeTree({ 'small.txt': 'text\n', 'endless.bin': '' });
  fleet = await startFleet({ hosts: { busy: { roots: [root], concurrency: 1 } } });
});

afterAll(async () => {
  await fleet?.stop();
  removeTrees();
});

beforeEach(() => truncateSync(`${root}/endless.bin`, 2 ** 40));

/** Hashing a terabyte holds a slot until the search is cancelled, or the file shrinks. */
async function startEndless(sessionId) {
  const turn = await fleet.open({ query: { names: ['endless.bin'], hash: true, timeoutSeconds: 600 }, sessionId });
  return turn.readUntil(() => turn.of('tool_call').length);
}

const untilLoad = (running, queued) =>
  until(async () => {
    const host = await fleet.host('busy');
    return host.running === running && host.queued === queued;
  });

const setConcurrency = (concurrency) => fleet.json('/api/hosts/busy', { method: 'PATCH', body: { concurrency } });

async function cancelAll(turns) {
  await Promise.all(turns.map((turn) => fleet.cancel(turn.turnId)));
  return Promise.all(turns.map(async (turn) => (await turn.finish()).states.busy));
}

it('starts three queued searches when concurrency goes from 1 to 4, while the first still runs', async () => {
  const turns = [await startEndless(), await startEndless(), await startEndless(), await startEndless()];
  await untilLoad(1, 3);
  await setConcurrency(4);
  await untilLoad(4, 0);
  expect(await cancelAll(turns)).toEqual(Array(4).fill('cancelled'));
  await setConcurrency(1);
  await untilLoad(0, 0);
});

it('does not spend a slot on a follow', async () => {
  const follow = await fleet.open({ query: { names: ['small.txt'], follow: true } });
  await follow.readUntil(() => follow.of('progress').at(-1)?.hostsStarted);
  expect((await fleet.search({ query: { names: ['small.txt'] } })).states).toEqual({ busy: 'complete' });
  await cancelAll([follow]);
});

it('takes a cancelled search off the queue', async () => {
  const turns = [await startEndless(), await startEndless()];
  await untilLoad(1, 1);
  expect(await cancelAll([turns[1]])).toEqual(['cancelled']);
  await untilLoad(1, 0);
  await cancelAll([turns[0]]);
  await untilLoad(0, 0);
});

it('stops the running and queued searches of a conversation that is deleted', async () => {
  const turns = [await startEndless('regretted'), await startEndless('regretted')];
  await untilLoad(1, 1);
  await fleet.json('/api/conversations/regretted', { method: 'DELETE' });
  await untilLoad(0, 0);
  for (const turn of turns) await expect(turn.finish()).rejects.toThrow('terminated');
});

it('does not run jobs that went stale while it was away', async () => {
  fleet.agent('busy').pause();
  const cancelled = await startEndless();
  const late = await fleet.search({ query: { names: ['endless.bin'], hash: true, timeoutSeconds: 0.2 } });
  expect([...(await cancelAll([cancelled])), late.states.busy]).toEqual(['cancelled', 'timeout']);
  fleet.agent('busy').resume();
  // Either of them would hold the only slot.
  expect((await fleet.search({ query: { names: ['small.txt'] } })).states).toEqual({ busy: 'complete' });
});

it('shares the queue with a second process, and loses no search when either is stopped', async () => {
  const first = await startEndless();
  await untilLoad(1, 0);
  const waiting = await fleet.open({ query: { names: ['small.txt'] } });
  await untilLoad(1, 1);
  const second = await fleet.addHost('busy', { roots: [root], concurrency: 1 });
  expect((await waiting.finish()).states).toEqual({ busy: 'complete' });
  await cancelAll([first]);

  for (const agent of [fleet.agent('busy'), second]) {
    const turns = await Promise.all(
      Array.from({ length: 25 }, () => fleet.open({ query: { content: { pattern: 'text' }, names: ['small.txt'] } })),
    );
    expect(await agent.stop()).toBe(0);
    for (const turn of turns) expect((await turn.finish()).done).toMatchObject({ total: 1, outcome: 'complete' });
    await fleet.reviveAgent('busy', agent);
  }
});
