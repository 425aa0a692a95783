import type { Conversation, RunningTurn, TokenInfo } from '@fleetfind/contracts';
import { makeTree, removeTrees, startFleet, until, type TestFleet } from '@fleetfind/testkit';
import { Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { readFileSync } from 'node:fs';
import type { Locator, Page } from 'playwright-core';
import {
  ask,
  button,
  ended,
  expectAccessible,
  expectShown,
  expectSoon,
  rowsOf,
  send,
  sendForm,
  turnAfter,
  withConsole,
} from './console-harness';
import { Link } from './console-link';

const openConsole = withConsole();
const quick = makeTree({ 'quick.log': '' });
const common = makeTree(Object.fromEntries(Array.from({ length: 100 }, (_, at) => [`${at}.dat`, ''])));
const held = makeTree({ 'held.log': '' });
const ROW_HEIGHT = 26;
const BOTH = [`${held}/held.log`, `${quick}/quick.log`];
let fleet: TestFleet;
let link: Link;
let redis: Redis;
/** Pausing it holds a search open for as long as a test needs; a frozen agent would soon count as offline. */
let heldJobs: Queue;

beforeAll(async () => {
  fleet = await startFleet({ hosts: { quick: { roots: [quick, common] }, held: { roots: [held, common] } } });
  link = await Link.to(fleet.url);
  const { hostId } = JSON.parse(readFileSync(`${fleet.dataDir('held')}/identity.json`, 'utf8')).enrolled;
  redis = new Redis(fleet.redis.url);
  heldJobs = new Queue('jobs', { connection: redis, prefix: `ff:h:${hostId}` });
});
afterEach(async () => {
  link.set('up');
  await heldJobs.resume();
});
afterAll(async () => {
  link.close();
  await heldJobs.close();
  redis.disconnect();
  await fleet.stop();
  removeTrees();
});

/** A search that one host has answered, while the other has not begun. */
async function halfAnswered(page: Page, Names = '*.log'): Promise<Locator> {
  await button(page, 'Form').waitFor();
  await heldJobs.pause();
  const turn = await sendForm(page, { Names, 'Limit per host': '500', 'Timeout in seconds': '3600' });
  await expectShown(turn, '1 of 2 hosts answered');
  return turn;
}

async function expectFinishesExactly(turn: Locator): Promise<void> {
  await heldJobs.resume();
  await ended(turn);
  await expectShown(turn, '2 of 2 hosts covered');
  await expectSoon(async () => (await rowsOf(turn, 'file')).sort(), BOTH.toSorted());
  expect((await conversationOf(turn.page())).turns).toHaveLength(1);
}

const sessionOf = (page: Page) => new URL(page.url()).searchParams.get('c');
const conversationOf = (page: Page) => fleet.json<Conversation>(`/api/conversations/${sessionOf(page)}`);
const overLink = (token = fleet.token) => openConsole({ url: link.url, token }, { fakeClock: true });

/** Skips the waits between retries until the text shows. */
function hurryUntil(page: Page, text: string): Promise<boolean> {
  return until(async () => {
    if (await page.getByText(text).isVisible()) return true;
    await page.clock.fastForward(1_000);
    return false;
  });
}

describe('a running search', () => {
  it('shows the hits so far, and Stop ends it with the unfinished host named', async () => {
    const page = await openConsole(fleet);
    const turn = await halfAnswered(page);
    await expectSoon(() => rowsOf(turn, 'file'), [`${quick}/quick.log`]);
    expect(await turn.getByRole('progressbar').getAttribute('aria-valuenow')).toBe('1');
    await expectAccessible(page);
    await button(page, 'Stop').click();
    await ended(turn);
    await button(turn, 'held, 0 hits, Stopped').waitFor();
    expect(await page.locator('textarea:focus').count()).toBe(1);
  });

  it('goes on through a reload, with nothing lost or repeated', async () => {
    const page = await openConsole(fleet);
    const turn = await halfAnswered(page);
    await page.reload();
    await expectShown(turn, '1 of 2 hosts answered');
    await expectFinishesExactly(turn);
  });

  it('goes on in a hidden tab, and during a look at another page', async () => {
    const page = await openConsole(fleet);
    const turn = await halfAnswered(page);
    await page.evaluate(() => {
      Object.defineProperties(document, { hidden: { value: true }, visibilityState: { value: 'hidden' } });
      document.dispatchEvent(new Event('visibilitychange'));
    });
    await page.getByRole('link', { name: 'Fleet' }).click();
    await page.getByRole('heading', { name: 'Fleet' }).waitFor();
    await page.goBack();
    await expectFinishesExactly(turn);
  });

  it('is stopped by switching to another conversation', async () => {
    const page = await openConsole(fleet);
    await halfAnswered(page);
    const left = `/api/conversations/${sessionOf(page)}`;
    await page.getByRole('link', { name: 'New search' }).click();
    await expectSoon(async () => (await fleet.json<Conversation>(left)).turns[0]?.outcome, 'cancelled');
  });

  it('can be cancelled by an admin from the fleet page', async () => {
    const turn = await halfAnswered(await openConsole(await fleet.as('wen', { role: 'viewer' })));
    const admin = await openConsole(fleet, { path: '/fleet' });
    await button(admin.getByRole('row', { name: /wen.*\*\.log/ }), 'Cancel').click();
    await expectShown(await ended(turn), 'Stopped');
    await expectSoon(async () => (await fleet.json<{ turns: RunningTurn[] }>('/api/turns')).turns, []);
  });

  it('keeps the rows being read in place when more arrive and when it ends', async () => {
    const page = await openConsole(fleet);
    const turn = await halfAnswered(page, '*.dat');
    await button(turn, 'By path').click();
    const list = turn.getByRole('tree');
    await until(async () => (await rowsOf(turn, 'path')).length);
    await list.evaluate((element, top) => element.scrollTo(0, top), 40 * ROW_HEIGHT);
    const topRow = () =>
      list.evaluate((element) => {
        const { left, top } = element.getBoundingClientRect();
        return document
          .elementFromPoint(left + 100, top + 10)
          ?.closest('[title]')
          ?.getAttribute('title');
      });
    const reading = await until(topRow);
    await heldJobs.resume();
    await expectShown(await ended(turn), '200 hits');
    await expectSoon(() => list.evaluate(({ scrollTop }) => scrollTop), 60 * ROW_HEIGHT);
    expect(await topRow()).toBe(reading);
  });

  it('keeps the chosen row in sight when its last hits are sorted into a filtered list', async () => {
    const turn = await halfAnswered(await openConsole(fleet), '*.dat');
    await turn.getByLabel('Filter results').fill('dat');
    await turn.getByLabel('Order').selectOption('name');
    await expectShown(turn, '100 of 100 shown');
    const list = turn.locator('[role=tree][aria-busy=false]');
    await list.press('End');
    await expectShown(turn, '99.dat');
    await heldJobs.resume();
    await expectShown(await ended(turn), '200 of 200 shown');
    await list.press('ArrowUp');
    const chosen = list.locator(`[id="${await list.getAttribute('aria-activedescendant')}"] > [title]`);
    expect(await chosen.getAttribute('title')).toBe(`${common}/98.dat`);
    // The host that answered last sorts first, so all of its rows are now above.
    expect(await list.evaluate(({ scrollTop }) => scrollTop)).toBeGreaterThan(102 * ROW_HEIGHT);
  });
});

describe('the connection', () => {
  it('is shown as lost, then as restored', async () => {
    const turn = await halfAnswered(await openConsole({ url: link.url, token: fleet.token }));
    link.set('down');
    await expectShown(turn, /Retrying \(\d of 5\)/);
    link.set('up');
    await expectShown(turn, 'The connection is restored');
    await expectFinishesExactly(turn);
  });

  // The first 503 answers the retry of the cut connection, and is then retried three times.
  it.each([
    ['down', 5],
    [503, 1 + 3],
  ] as const)('when %s is given up after %i requests, and a button resumes it', async (state, requests) => {
    const page = await overLink();
    const turn = await halfAnswered(page);
    link.set(state);
    await heldJobs.resume();
    await hurryUntil(page, 'The gateway cannot be reached');
    expect(link.streamRequests).toBe(requests);
    link.set('up');
    await button(turn, 'Resume').click();
    await expectFinishesExactly(turn);
    expect(await page.locator('article:focus').count()).toBe(1);
  });

  it('lets a request that never got through be stopped, and sent again', async () => {
    const page = await overLink();
    await expectShown(page, 'hosts online');
    link.set(502);
    const turn = await send(page, 'find *.log');
    await button(page, 'Stop').click();
    await hurryUntil(page, 'Stopped before the gateway answered');
    link.set('up');
    await button(turn, 'Regenerate').click();
    await expectShown(turn, '2 hits');
    await expectFinishesExactly(turn);
  });

  it('is made although the script that reads streams did not arrive with the page', async () => {
    const page = await openConsole(fleet, { path: '/api/health' });
    let refused = 0;
    await page.context().route('**/stream-worker*', (route) => (refused++ ? route.continue() : route.abort()));
    await page.goto('/');
    await expectFinishesExactly(await halfAnswered(page));
    expect(refused).toBe(2);
  });

  it('is made again after a silent stall', async () => {
    const page = await overLink();
    const turn = await halfAnswered(page);
    link.set('silent');
    await heldJobs.resume();
    await hurryUntil(page, '2 of 2 hosts covered');
    expect(link.streamRequests).toBe(1);
    await expectFinishesExactly(turn);
  });

  it('leads to sign-in, with no retry, when the token is revoked mid-search', async () => {
    const page = await overLink((await fleet.as('leaver', { role: 'searcher' })).token);
    await halfAnswered(page);
    link.set('up');
    const { tokens } = await fleet.json<{ tokens: TokenInfo[] }>('/api/tokens');
    await fleet.json(`/api/tokens/${tokens.find(({ name }) => name === 'leaver')?.id}`, { method: 'DELETE' });
    await expectShown(page, 'You were signed out');
    await page.clock.fastForward(60_000);
    expect(await page.getByText('quick.log').count()).toBe(0);
    expect(link.streamRequests).toBeLessThanOrEqual(1);
  });

  it('leads to sign-in when it is forbidden, and back with nothing lost', async () => {
    const page = await overLink();
    const turn = await halfAnswered(page);
    link.set(403);
    await page.getByRole('heading', { name: 'Sign in' }).waitFor();
    await page.clock.fastForward(60_000);
    await button(page, 'Go back as I am').click();
    await expectShown(turn, 'quick.log');
    expect(link.streamRequests).toBe(1);
  });
});

describe('coverage', () => {
  it('names an offline host, never says a bare "no matches", and retries that host alone', async () => {
    const page = await openConsole(fleet);
    await fleet.agent('held').stop();
    const partial = await ask(page, 'find held.log');
    await expectShown(partial, 'No matches in what could be searched, but 1 host was not covered.');
    await expectShown(partial.getByRole('listitem').filter({ hasText: 'Offline' }), 'held');
    await fleet.reviveAgent('held');
    const retried = await ended(turnAfter(page, () => button(partial, 'Retry this host').click()));
    await expectShown(retried, '1 of 1 host covered');
    await expectSoon(() => rowsOf(retried, 'file'), [`${held}/held.log`]);
  });
});
