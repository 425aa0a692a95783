import type { Query } from '@fleetfind/contracts';
import { applyEdits, removalOf, textOf, type Edits } from './edits';
import { FIELD_KEYS } from './fields';

it.each<[Edits, Query]>([
  [
    { minSize: '1.5M', maxSize: ' ２ gb ' },
    { minSize: 1_572_864, maxSize: 2_147_483_648 },
  ],
  [{ limit: '10,000' }, { limit: 10_000 }],
  [{ hosts: 'web-01, web-02 web-*,env=prod !web-07 ' }, { hosts: ['web-01', 'web-02', 'web-*,env=prod', '!web-07'] }],
  [{ paths: '/etc /opt，/srv/my site\r\n/数据，备份' }, { paths: ['/etc', '/opt', '/srv/my site', '/数据，备份'] }],
  [{ names: '*.log,*.gz *.xz\n*.{a,b}\nmy file' }, { names: ['*.log', '*.gz', '*.xz', '*.{a,b}', 'my file'] }],
  [{ 'content.pattern': ' ５００ ' }, { content: { pattern: ' ５００ ' } }],
  [{ modifiedAfter: '3 d' }, { modifiedAfter: '3d' }],
  [{ modifiedAfter: '2026/5/1 8：00' }, { modifiedAfter: new Date(2026, 4, 1, 8).toISOString() }],
  [{ empty: 'false', owner: ' ' }, { empty: false }],
])('reads %j as people type it', (edits, query) => {
  expect(applyEdits({}, edits)).toEqual({ query, problems: [] });
});

it.each<[Edits, object]>([
  [{ minSize: '1,5M' }, { key: 'minSize', code: 'size' }],
  [{ modifiedAfter: '2026-02-30' }, { key: 'modifiedAfter', code: 'time' }],
  [{ modifiedAfter: 'lately' }, { key: 'modifiedAfter', code: 'time' }],
  [{ 'content.regex': 'true' }, { key: 'content.pattern', code: 'needed' }],
  [{ paths: '/etc\nlog' }, { key: 'paths', message: expect.stringContaining('absolute') }],
  [{ minSize: '2', maxSize: '1' }, { message: 'minSize is above maxSize' }],
])('names the problem with %j', (edits, problem) => {
  expect(applyEdits({}, edits).problems).toEqual([problem]);
});

const RICH: Query = {
  hosts: ['web-*,env=prod', '!web-07'],
  paths: ['/var/log'],
  minSize: 1_048_577,
  modifiedAfter: '2026-05-01T08:00:00+08:00',
  empty: false,
  not: { owner: 'root', perm: { mode: '0644', match: 'all' } },
  content: { pattern: 'a b ', regex: true, context: 0 },
};

it('reads back exactly what it shows', () => {
  const shown = Object.fromEntries(FIELD_KEYS.map((key) => [key, textOf(RICH, key)]));
  expect(applyEdits({}, shown)).toEqual({ query: RICH, problems: [] });
});

it('removes with a field those that depend on it', () => {
  const { query } = applyEdits(RICH, { ...removalOf('content.pattern'), ...removalOf('not.perm.mode') });
  expect(query).toEqual({ ...RICH, content: undefined, not: { owner: 'root' } });
});
