import { toResultEvent, type HitDetails, type HostState, type Query, type TurnEvent } from '@fleetfind/contracts';
import { compareFiles, hostsWithout } from './comparison';
import { coverageOf } from './coverage';
import { KEPT, type SearchState } from './search-state';
import { EMPTY_TURN, reduceTurn } from './turn-state';

const call = (args: Query, hosts = ['a', 'b'], searchId = 's1'): TurnEvent => ({
  type: 'tool_call',
  name: 'search_files',
  planner: 'user',
  searchId,
  args,
  hosts,
});
const hit = (host: string, file: string, details?: HitDetails, searchId = 's1') =>
  toResultEvent(searchId, host, [file, 'file', 1, 0, 0, 'root', 'root', 0o644, details]);
const match = (line: number) => ({ line, text: 'x', ranges: [] });
const lines = (host: string, file: string, numbers: number[]): TurnEvent => ({
  type: 'lines',
  searchId: 's1',
  host,
  file,
  matches: numbers.map(match),
});
const end = (host: string, state: HostState, hits = 0): TurnEvent => ({
  type: 'host',
  searchId: 's1',
  host,
  state,
  hits,
  elapsedMs: 1,
  skipped: [],
});
const searchOf = (events: TurnEvent[]) => reduceTurn(EMPTY_TURN, events).searches[0] as SearchState;

describe('the reducer', () => {
  const events: TurnEvent[] = [
    { type: 'delta', source: 'model', content: 'Look' },
    { type: 'delta', source: 'model', content: 'ing' },
    call({ content: { pattern: 'x' } }),
    call({ totals: { by: 'host' } }, ['a'], 's2'),
    hit('a', '/f', { matches: [match(1)] }),
    hit('b', '/f', { matches: [match(7)] }),
    lines('a', '/f', [2, 3]),
    { type: 'totals', searchId: 's2', host: 'a', rows: [{ path: '/', files: 1, bytes: 2 }] },
    { type: 'delta', source: 'summary', content: 'Done' },
  ];

  it('keeps text and searches in order, and lines with their own host and file', () => {
    const { parts, searches } = reduceTurn(EMPTY_TURN, events);
    expect(parts.map((part) => (part.kind === 'text' ? part.text : part.searchId))).toEqual([
      'Looking',
      's1',
      's2',
      'Done',
    ]);
    expect(searches[0]?.hits.map(({ matches }) => matches?.map(({ line }) => line))).toEqual([[1, 2, 3], [7]]);
    expect(searches[0]?.lines.map(({ host, match }) => host + match.line)).toEqual(['a1', 'b7', 'a2', 'a3']);
    expect(searches[1]?.totals.get('a')).toEqual([{ path: '/', files: 1, bytes: 2 }]);
  });

  it('comes to the same state however the events are batched', () => {
    expect(events.reduce((state, event) => reduceTurn(state, [event]), EMPTY_TURN)).toEqual(
      reduceTurn(EMPTY_TURN, events),
    );
  });

  it('replaces only the search that a batch touched, and never copies its hits', () => {
    const before = reduceTurn(EMPTY_TURN, events);
    const after = reduceTurn(before, [hit('a', '/g')]);
    expect(after.searches[0]).not.toBe(before.searches[0]);
    expect(after.searches[0]?.hits).toBe(before.searches[0]?.hits);
    expect(after.searches[1]).toBe(before.searches[1]);
  });

  it('counts the hits that it no longer keeps', () => {
    let state = reduceTurn(EMPTY_TURN, [call({})]);
    const batch = Array.from({ length: 1_000 }, (_, index) => hit('a', `/${index}`));
    for (let sent = 0; sent <= KEPT.hits; sent += batch.length) state = reduceTurn(state, batch);
    const { hits, hitCount, hitsByHost } = state.searches[0] as SearchState;
    expect([hits.length, hitCount, hitsByHost.get('a')]).toEqual([KEPT.hits, KEPT.hits + 1_000, KEPT.hits + 1_000]);
  });

  it('keeps the first lines of a search, and the newest of a follow', () => {
    const flood = [hit('a', '/f'), lines('a', '/f', [...Array(KEPT.lines + 5).keys()])];
    const searched = searchOf([call({ content: { pattern: 'x' } }), ...flood]);
    expect([searched.lines.length, searched.lineCount]).toEqual([KEPT.lines, KEPT.lines + 5]);
    expect(searched.hits[0]?.moreMatches).toBe(true);
    const followed = searchOf([call({ follow: true }), ...flood]).lines;
    expect([followed.length, followed.at(-1)?.match.line]).toEqual([KEPT.followedLines, KEPT.lines + 4]);
  });
});

it('puts each host in one class of coverage', () => {
  const ends = [end('a', 'complete', 1), end('b', 'complete'), end('c', 'partial', 1), end('d', 'offline')];
  expect(coverageOf(searchOf([call({}, ['a', 'b', 'c', 'd', 'e']), ...ends]))).toMatchObject({
    withHits: [{ host: 'a' }],
    empty: [{ host: 'b' }],
    gaps: [{ host: 'c' }, { host: 'd' }],
    waiting: ['e'],
  });
});

describe('a comparison', () => {
  const copy = (host: string, sha256: string, file = '/f') => hit(host, file, { sha256 });

  it('leads with the files that differ, and with the version that most hosts hold', () => {
    const copies = [copy('a', 'same', '/e'), copy('a', 'odd'), copy('c', 'usual'), copy('b', 'usual')];
    const [first, second] = compareFiles(searchOf([call({ hash: true }), ...copies]));
    expect(first?.versions.map(({ copies }) => copies.map(({ host }) => host))).toEqual([['b', 'c'], ['a']]);
    expect([first?.hasMajority, second?.file]).toEqual([true, '/e']);
    expect(compareFiles({ hits: [copy('a', '1'), copy('b', '2')] })[0]?.hasMajority).toBe(false);
  });

  it('says that a host lacks a file only if it was searched in full', () => {
    const link = { ...end('f', 'complete'), skipped: [{ reason: 'link', count: 1, samples: ['/f'] }] } as TurnEvent;
    const ends = [end('b', 'complete'), end('c', 'truncated'), end('d', 'offline'), link];
    const search = searchOf([call({ hash: true }, ['a', 'b', 'c', 'd', 'e', 'f']), copy('a', '1'), ...ends]);
    expect(compareFiles(search).map((file) => hostsWithout(search, file))).toEqual([
      { lacking: ['b'], unknown: ['c', 'd', 'e', 'f'] },
    ]);
  });
});
