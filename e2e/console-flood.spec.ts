import { makeTree, removeTrees, startFleet, type TestFleet } from '@fleetfind/testkit';
import { ended, expectShown, rowsOf, sendForm, withConsole } from './console-harness';

const openConsole = withConsole();
const FILES_PER_HOST = 50_000;
const HOSTS = ['a', 'b', 'c', 'd', 'e', 'f'];
let fleet: TestFleet;

afterAll(async () => {
  await fleet?.stop();
  removeTrees();
});

it('holds 300,000 hits, draws only the visible ones, and can sort and filter them all', async () => {
  const names = Array.from({ length: FILES_PER_HOST }, (_, at) => [`many/file-${at}.dat`, '']);
  const root = makeTree(Object.fromEntries(names));
  fleet = await startFleet({ hosts: Object.fromEntries(HOSTS.map((host) => [host, { roots: [root] }])) });
  const page = await openConsole(fleet);
  page.setDefaultTimeout(120_000);
  const turn = await ended(sendForm(page, { Names: '*.dat', Limit: '300,000' }));
  await expectShown(turn, '300,000 hits');
  await turn.locator('[aria-label=Order]').selectOption('name');
  await turn.locator('[role=tree][aria-busy=false]').press('End');
  await expectShown(turn, 'file-49999.dat');
  expect((await rowsOf(turn)).length).toBeLessThan(60);
  await turn.getByLabel('Filter results').fill('file-31415');
  await expectShown(turn, '6 of 300,000 shown');
}, 300_000);
