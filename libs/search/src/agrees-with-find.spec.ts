import type { HostQuery } from '@fleetfind/contracts';
import { makeTree, removeTrees } from '@fleetfind/testkit';
import { setImmediate as nextTurn, setTimeout as delay } from 'node:timers/promises';
import { askDu, askFind, describeHits } from './testing/gnu-tools';
import { RandomTree } from './testing/random-tree';
import { closeEngines, TestEngine, type TestEngineOptions } from './testing/test-engine';

const ROUNDS = Number(process.env.FLEETFIND_PROPERTY_ROUNDS ?? 150);
const SEED = Number(process.env.FLEETFIND_PROPERTY_SEED ?? 1);

afterEach(closeEngines);
afterAll(removeTrees);

const SETUPS: Record<string, TestEngineOptions> = {
  'with watches': {},
  'without watches': { cache: { maxWatches: 0 } },
  'with too few watches': { cache: { maxWatches: 7 } },
  'with a small cache': { cache: { maxEntries: 40 } },
  'without koffi': { withoutKoffi: true },
};

test(
  'random queries amid random changes give what find, grep and du give, however the cache is kept',
  async () => {
    const tree = new RandomTree(makeTree(), SEED);
    const engines = Object.entries(SETUPS).map(([name, setup]) => ({
      name,
      engine: new TestEngine([tree.root], setup),
    }));
    let hits = 0;
    for (let round = 0; round < ROUNDS; round++) {
      // Searches that race with the changes must leave nothing wrong in the cache.
      const racing = tree.chance(0.3) ? engines.map(({ engine }) => engine.search({ type: 'any' })) : [];
      do {
        tree.change();
        await nextTurn();
      } while (tree.chance(0.85));
      // A directory's times are trusted only once they have aged.
      if (tree.chance(0.1)) await delay(120);
      const paths = tree.paths();
      const drawn = { ...tree.query(), paths };
      // This rules nothing out, but makes the walk begin where it last saw recent files.
      const query = tree.chance(0.4) ? { ...drawn, changedAfter: drawn.changedAfter ?? 1, limit: 1_000 } : drawn;
      const expected = askFind(paths, query);
      const size = tree.chance(0.1) ? askDu([tree.root], 0)[tree.root] : undefined;
      hits += expected.length;
      const check = async ({ name, engine }: (typeof engines)[number]) => {
        const answer = await engine.search(query);
        const found = { round, name, query, state: answer.state, hits: describeHits(answer.hits) };
        expect(found).toEqual({ round, name, query, state: 'complete', hits: expected });
        if (size !== undefined) expect((await engine.search({ totals: { by: 'host' } })).rows[0]?.bytes).toBe(size);
      };
      await Promise.all([...engines.map(check), ...racing]);
    }
    expect(hits).toBeGreaterThan(ROUNDS);
  },
  60_000 + ROUNDS * 1_000,
);

describe("on this machine's own files", () => {
  const YEAR_MS = 365 * 86_400_000;
  const inUsr = (query: HostQuery): HostQuery => ({ paths: ['/usr'], ...query });
  const inEtc = (query: HostQuery): HostQuery => ({ paths: ['/etc'], ...query });
  const QUERIES: HostQuery[] = [
    inEtc({}),
    inEtc({ type: 'any' }),
    inEtc({ type: 'directory', maxDepth: 2 }),
    inEtc({ type: 'symlink', exclude: ['alternatives'] }),
    inEtc({ empty: true, type: 'any' }),
    inEtc({ not: { group: 0 }, type: 'any' }),
    inEtc({ not: { perm: { mode: '0644' } } }),
    inEtc({ changedAfter: Date.now() - YEAR_MS / 12 }),
    inEtc({ names: ['*.conf'], content: { pattern: 'include' } }),
    inEtc({ names: ['passwd', 'group'], maxDepth: 1, content: { pattern: '^root:', regex: true } }),
    inEtc({ names: ['*.conf'], content: { pattern: '#', absent: true } }),
    { names: ['*.conf', '*.cfg'] },
    { names: ['*release*'], type: 'any' },
    inUsr({ names: ['lib*.so.[0-9]'] }),
    inUsr({ names: ['README*'], caseSensitive: true }),
    inUsr({ names: ['readme*'], exclude: ['node_modules', 'doc'] }),
    inUsr({ names: ['?'], type: 'any' }),
    inUsr({ names: ['*[[:space:]@:!]*'], type: 'any' }),
    inUsr({ names: ['.*'], type: 'any' }),
    inUsr({ names: ['*a*b*c*d*e*'] }),
    inUsr({ maxDepth: 1, type: 'any' }),
    inUsr({ minSize: 5_000_000 }),
    inUsr({ perm: { mode: '6000', match: 'any' } }),
    inUsr({ type: 'directory', empty: true }),
    { paths: ['/usr/bin', '/usr/sbin'], minSize: 1_000, maxSize: 20_000, perm: { mode: '111', match: 'all' } },
    { paths: ['/usr/bin'], modifiedBefore: Date.now() - 3 * YEAR_MS, owner: 'root' },
    { paths: ['/usr/share', '/usr'], names: ['*.txt'], modifiedAfter: Date.now() - 4 * YEAR_MS },
    { paths: ['/usr/bin'], maxSize: 9_000, content: { pattern: '#!/bin/sh' }, caseSensitive: true },
    { paths: ['/usr/share'], names: ['copyright'], content: { pattern: 'free software foundation' } },
    { paths: ['/usr/lib'], names: ['os-release'], content: { pattern: '^(ID|NAME)=', regex: true } },
  ];

  test('30 varied queries give the same files as find and grep', async () => {
    const engine = new TestEngine(['/usr', '/etc']);
    let answered = 0;
    for (const query of QUERIES) {
      const answer = await engine.search(query);
      const withheld = answer.skipped.flatMap(({ reason, samples }) => (reason === 'secret' ? samples : []));
      const expected = askFind(query.paths ?? ['/usr', '/etc'], query).filter(
        (line) => !withheld.some((path) => line.endsWith(` ${path}`)),
      );
      expect({ query, hits: describeHits(answer.hits) }).toEqual({ query, hits: expected });
      answered += Number(expected.length > 0);
    }
    expect(answered).toBeGreaterThan(QUERIES.length / 2);
  }, 300_000);
});
