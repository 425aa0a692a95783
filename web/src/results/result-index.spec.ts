import type { ResultEvent } from '@fleetfind/contracts';
import { ResultIndex, type ResultView } from './result-index';
import { placeOf } from './result-tree';
import { hit } from './test-hits';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

function indexOf(hits: ResultEvent[], streaming: boolean): { index: ResultIndex; view: () => ResultView } {
  const index = new ResultIndex(String);
  index.catchUp(streaming);
  index.rearrange(hits, { grouping: 'host', order: 'found', filter: { text: '' } });
  return { index, view: index.view.getState };
}

const labels = ({ rows }: ResultView) => rows.map((row) => ('label' in row ? row.label : row.hit.file)).join(' ');

it('lists the hits of an ended search at once', () => {
  expect(labels(indexOf([hit('a', '/d/1')], false).view())).toBe('a /d /d/1');
});

it("leaves streaming hits to a later task, and then adds them at their groups' ends", () => {
  const hits = [hit('b', '/d/2'), hit('a', '/d/1')];
  const { index, view } = indexOf(hits, true);
  expect(view()).toMatchObject({ rows: [], stale: true });
  jest.runAllTimers();
  hits.push(hit('b', '/d/1'));
  index.catchUp(true);
  expect(labels(view())).toBe('b /d /d/2 a /d /d/1');
  jest.runAllTimers();
  expect(labels(view())).toBe('b /d /d/2 /d/1 a /d /d/1');
});

it('misses neither a hit nor a fold that comes between two slices', () => {
  const hits = Array.from({ length: 10_000 }, (_, at) => hit('a', `/d/${at}`));
  // Every slice is over after one step.
  let now = 0;
  jest.spyOn(performance, 'now').mockImplementation(() => (now += 1_000));
  const { index, view } = indexOf(hits, true);
  jest.runAllTimers();
  index.catchUp(true);
  for (let slices = 0; slices < 3; slices++) jest.advanceTimersToNextTimer();
  expect(jest.getTimerCount()).toBe(1);
  view().tree.toggle(view().rows[0]!);
  hits.push(hit('b', '/d/1'));
  index.catchUp(false);
  jest.runAllTimers();
  expect(labels(view())).toBe('a b /d /d/1');
  expect(view().times.map(({ value }) => value)).toEqual([10_001]);
});

it('keeps folds and finds rows again when one arrangement is made anew, but starts afresh for another', () => {
  const index = new ResultIndex(String);
  const view = index.view.getState;
  const arrangement = { grouping: 'host', order: 'name', filter: { text: '' } } as const;
  index.rearrange([hit('b', '/d/1'), hit('b', '/e/1')], arrangement);
  jest.runAllTimers();
  const reading = view().rows.at(-1)!;
  view().tree.toggle(view().rows[1]!);
  const all = [hit('b', '/d/1'), hit('b', '/e/1'), hit('a', '/d/1'), hit('a', '/e/1')];
  index.rearrange(all, arrangement);
  jest.runAllTimers();
  expect(labels(view())).toBe('a /d /d/1 /e /e/1 b /d /e /e/1');
  expect(placeOf(reading, view().rows)).toBe(8);
  index.rearrange(all, { ...arrangement, filter: { text: 'b:' } });
  jest.runAllTimers();
  expect(labels(view())).toBe('b /d /d/1 /e /e/1');
});
