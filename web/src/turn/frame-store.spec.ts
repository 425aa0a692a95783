import { FrameStore } from './frame-store';

beforeEach(() => {
  jest.useFakeTimers();
  globalThis.requestAnimationFrame = (draw) => Number(setTimeout(draw, 16));
});
afterEach(() => jest.useRealTimers());

function watched() {
  const store = new FrameStore({ hits: 0, done: false });
  const heard: unknown[] = [];
  store.subscribe(() => heard.push(store.snapshot()));
  return { store, heard };
}

it('tells of a flood of changes once in each wait', () => {
  const { store, heard } = watched();
  for (let hits = 1; hits <= 70; hits++) {
    store.update({ hits }, 300);
    jest.advanceTimersByTime(10);
  }
  expect(heard).toMatchObject([{ hits: 32 }, { hits: 64 }]);
  expect(store.latest.hits).toBe(70);
});

it('does not keep the end waiting behind the hits', () => {
  const { store, heard } = watched();
  store.update({ hits: 1 }, 300);
  store.update({ done: true });
  jest.advanceTimersByTime(16);
  expect([heard, jest.getTimerCount()]).toEqual([[{ hits: 1, done: true }], 0]);
});
