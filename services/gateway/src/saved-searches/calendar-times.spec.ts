import { hasTimesOf, withTimesOf } from './calendar-times';

const SAVED = Date.parse('2026-05-01T10:00:00+08:00');
const LATER = Date.parse('2026-05-04T10:00:00+08:00');
const query = { paths: ['/srv'], modifiedAfter: '2026-05-01T00:00:00+08:00' };
const wordsOf = (message: string) => ({ message, timeZone: 'Asia/Shanghai' });

describe('the times of a saved search', () => {
  it.each([
    ['files changed today', '2026-05-04T00:00:00+08:00'],
    ['把今天改过的文件保存为 今日', '2026-05-04T00:00:00+08:00'],
    ['files changed since 2026-05-01', '2026-05-01T00:00:00+08:00'],
  ])('are those that "%s" means at each run', (message, modifiedAfter) => {
    expect(hasTimesOf(query, wordsOf(message), [], SAVED)).toBe(true);
    expect(withTimesOf(query, wordsOf(message), [], LATER)).toEqual({ ...query, modifiedAfter });
  });

  it.each(['files changed yesterday', 'only the large ones'])(
    'are not taken from "%s", which gave others',
    (message) => {
      expect(hasTimesOf(query, wordsOf(message), [], SAVED)).toBe(false);
    },
  );
});
