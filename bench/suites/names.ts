import { until, type TestFleet } from '@fleetfind/testkit';
import { appendFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { requirePeers } from '../harness/peers';
import { cpuSeconds, megabytes } from '../harness/process-use';
import { race, type Race, type Runner } from '../harness/race';
import { EVERYTHING, oneHost, untilIndexed, withFleet, type Suite } from '../harness/suite';
import type { Row } from '../harness/table';
import { matchesOf, search } from '../harness/timed-search';
import { quote, shell } from '../harness/timed-shell';
import { fdCommand, fdPeer, findCommand, RARE_NAME } from './name-race';

const REST_SECONDS = 20;
const daysAgo = (days: number): string => new Date(Date.now() - days * 86_400_000).toISOString().replace(/\.\d+/, '');

async function* byName(fleet: TestFleet, tree: string, database: string): AsyncGenerator<Row[], void> {
  await shell(`updatedb -l 0 --prunepaths '' --prune-bind-mounts no -U ${quote(tree)} -o ${quote(database)}`)();
  const ours = search(fleet, { paths: [tree], names: [RARE_NAME], ...EVERYTHING });
  yield race({
    case: '1,000,000 files: rare name',
    ours,
    runs: 9,
    peers: [
      fdPeer(`-g '${RARE_NAME}'`, [tree], 20),
      { name: 'find', run: shell(findCommand(`-iname '${RARE_NAME}'`, tree)), once: true },
      { name: 'plocate (stale index)', run: shell(`plocate -d ${quote(database)} -i -b nginx`) },
    ],
  });
}

async function* byMetadata(fleet: TestFleet, tree: string): AsyncGenerator<Row[], void> {
  const paths = [tree];
  const huge = 1_060_000_000;
  yield race({
    case: 'Rare size, any name',
    ours: search(fleet, { paths, minSize: huge, ...EVERYTHING }),
    peers: [fdPeer(`-S +${huge}b .`, paths, 1.5)],
  });
  const old = daysAgo(999.5);
  yield race({
    case: 'Rare age, any name',
    ours: search(fleet, { paths, modifiedBefore: old, ...EVERYTHING }),
    peers: [fdPeer(`--changed-before ${old} .`, paths, 1.5)],
  });
  const topTen = 'sort -k1,1nr -k2 | head -10 | cut -f2';
  yield race({
    case: 'The ten largest',
    ours: search(fleet, { paths, sort: 'largest', limit: 10 }),
    peers: [
      // fd cannot sort, so it is told in advance which sizes are worth looking at.
      {
        name: 'fd -u -S, stat, sort',
        run: shell(`${fdCommand(`-S +${huge}b .`, tree)} -X stat --printf '%s\\t%n\\n' | ${topTen}`),
        leastRatio: 1.5,
      },
      {
        name: 'find -printf, sort',
        run: shell(`${findCommand(`-printf '%s\\t%p\\n'`, tree)} | ${topTen}`),
        once: true,
      },
    ],
  });
  yield race({
    case: 'Disk usage by directory',
    ours: search(fleet, { paths, totals: { by: 'directory' } }, (event) =>
      event.type === 'totals' ? event.rows.map(({ bytes, path }) => `${bytes}\t${path}`) : [],
    ),
    peers: [{ name: 'du', run: shell(`du -B1 -d1 ${quote(tree)}`) }],
    runs: 3,
  });
}

/** A search for a few recent files begins where earlier searches met some, so it is timed with and without those. */
function recentLogs(fleet: TestFleet, tree: string): Record<'first' | 'all' | 'unprepared', Race> {
  const paths = [tree];
  const recent = daysAgo(3);
  const query = { paths, names: ['*.log'], modifiedAfter: recent };
  const filters = `-g '*.log' --changed-within ${recent}`;
  const firstFifty = search(fleet, query, undefined, true);
  const check = (ours: string[], theirs: string[]): void => {
    if (new Set(ours).size !== 50 || !ours.every((file) => theirs.includes(file)))
      throw new Error('These are not 50 of the hits.');
  };
  const anyFifty = { ...fdPeer(`${filters} --max-results 50`, paths), name: 'fd -u --max-results 50 (any 50)' };
  const first = {
    case: '*.log changed in 3 days: first 50',
    ours: firstFifty,
    peers: [fdPeer(filters, paths, 20), { ...anyFifty, unchecked: true }],
    check,
    runs: 9,
  };
  const all = {
    case: '*.log changed in 3 days: all',
    ours: search(fleet, { ...query, ...EVERYTHING }),
    peers: [fdPeer(filters, paths, 4)],
    runs: 15,
  };
  const afterRestart: Runner = async () => {
    await fleet.agent('host').kill();
    await fleet.reviveAgent('host');
    await untilIndexed(fleet, 'host');
    return firstFifty();
  };
  const unprepared = {
    case: "*.log changed in 3 days: first 50, as an agent's first search",
    ours: afterRestart,
    peers: [fdPeer(filters, paths)],
    check,
    runs: 3,
  };
  return { first, all, unprepared };
}

async function* contentByName(fleet: TestFleet, tree: string, written: string): AsyncGenerator<Row[], void> {
  for (let file = 0; file < 20; file++)
    appendFileSync(`${written}/haproxy-${file}.cfg`, `global\n  bind :${file % 2 ? 443 : 80}\n`);
  yield race({
    case: 'Content in files picked by a rare name',
    ours: search(fleet, { names: ['haproxy*.cfg'], content: { pattern: 'bind :443' } }, matchesOf),
    peers: [
      {
        name: 'rg -uu -g',
        run: shell(`rg -uu -i -n -F --iglob 'haproxy*.cfg' 'bind :443' ${quote(tree)} ${quote(written)}`),
        leastRatio: 20,
      },
    ],
  });
}

async function* atRest(fleet: TestFleet, written: string): AsyncGenerator<Row[], void> {
  const { pid } = fleet.agent('host');
  const cpuPercent = async (): Promise<number> => {
    const before = cpuSeconds(pid);
    await delay(REST_SECONDS * 1_000);
    return ((cpuSeconds(pid) - before) / REST_SECONDS) * 100;
  };
  const busyMemory = megabytes(pid, 'Pss');
  await until(async () => !(await fleet.host('host'))?.running);
  // V8 tidies its heaps for a while after the last search.
  await delay(REST_SECONDS * 1_000);
  const idle = await cpuPercent();
  const writer = setInterval(() => {
    for (let log = 0; log < 100; log++) appendFileSync(`${written}/busy-${log}.log`, 'a line\n');
  }, 50);
  const whileWritten = await cpuPercent().finally(() => clearInterval(writer));
  yield [
    { case: 'Agent memory (PSS), just after these searches', ours: busyMemory, unit: 'MB', atMost: 200 },
    { case: 'Agent memory (PSS), at rest', ours: megabytes(pid, 'Pss'), unit: 'MB', atMost: 200 },
    { case: 'Agent CPU at rest', ours: idle, unit: '%', atMost: 1 },
    { case: 'Agent CPU while 100 logs are written', ours: whileWritten, unit: '%', atMost: 1 },
  ];
}

export const names: Suite = (data) => {
  requirePeers('plocate', 'updatedb');
  const [tree, written] = [data.million, data.scratch('written')];
  return withFleet(oneHost(tree, written), async function* (fleet) {
    yield* byName(fleet, tree, `${data.scratch('plocate')}/index`);
    yield* byMetadata(fleet, tree);
    const { first, all, unprepared } = recentLogs(fleet, tree);
    yield race(first);
    yield race(all);
    yield* contentByName(fleet, tree, written);
    yield* atRest(fleet, written);
    yield race(unprepared);
  });
};
