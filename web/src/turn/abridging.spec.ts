import { EMPTY_TURN, reduceTurn } from '@fleetfind/client';
import type { HostEvent, TurnEvent } from '@fleetfind/contracts';
import { withMore } from '../query/derived-queries';
import { hit } from '../results/test-hits';
import { fromTranscript, whileReplaying } from './abridging';

const end = (host: string, state: HostEvent['state'], hits: number): HostEvent => ({
  type: 'host',
  searchId: 's',
  host,
  state,
  hits,
  elapsedMs: 1,
  skipped: [],
});

it('counts the hits that a transcript left out, for the chart and for Show more', () => {
  const transcript: TurnEvent[] = [
    { type: 'tool_call', searchId: 's', name: 'search_files', args: {}, planner: 'user', hosts: ['a', 'b', 'c'] },
    hit('a', '/1'),
    end('a', 'complete', 7),
    end('b', 'truncated', 50),
    end('c', 'complete', 0),
  ];
  const search = fromTranscript(transcript).searches[0]!;
  expect([search.hitCount, Object.fromEntries(search.hitsByHost)]).toEqual([57, { a: 7, b: 50 }]);
  expect(withMore(search)).toEqual({ limitPerHost: 500 });
});

it('keeps the coverage and summary of a turn whose hits are being read again, and never shows fewer hits', () => {
  const call: TurnEvent = {
    type: 'tool_call',
    searchId: 's',
    name: 'search_files',
    args: {},
    planner: 'user',
    hosts: ['a'],
  };
  const summary: TurnEvent = { type: 'delta', source: 'summary', content: 'Found 7 files.' };
  const stored = fromTranscript([call, hit('a', '/1'), hit('a', '/2'), end('a', 'complete', 7), summary]);
  const begun = reduceTurn(EMPTY_TURN, [call, hit('a', '/1')]);
  expect(whileReplaying(stored, begun)).toEqual(stored);
  const { parts, searches } = whileReplaying(stored, reduceTurn(begun, [hit('a', '/2'), hit('a', '/3')]));
  expect(parts).toBe(stored.parts);
  expect(searches.map(({ hits, hitCount, hostEnds }) => [hits.length, hitCount, hostEnds.size])).toEqual([[3, 7, 1]]);
});
