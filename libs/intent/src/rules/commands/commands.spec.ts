import type { Query } from '@fleetfind/contracts';
import { planByRules } from '../plan-by-rules';

const plan = (message: string) => planByRules(message, { now: 0, timeZone: 'Asia/Shanghai', hosts: [] });
const srv = { paths: ['/srv'] };
const found = { ...srv, type: 'any' } as const;

describe('pasted commands', () => {
  it.each<[string, Query]>([
    ['find /srv -mtime +7', { ...found, modifiedBefore: '8d' }],
    ['find /srv -mtime 2', { ...found, modifiedAfter: '3d', modifiedBefore: '2d' }],
    ['find /srv -mmin +7 -cmin -60', { ...found, modifiedBefore: '7m', changedAfter: '60m' }],
    ['find /srv -size +2k -size -2M', { ...found, minSize: 2049, maxSize: 1024 ** 2 }],
    ['find /srv -perm /go+w ! -uid 0', { ...found, perm: { mode: '0022', match: 'any' }, not: { owner: 0 } }],
    ['find /srv -newermt 2026-05-01', { ...found, modifiedAfter: '2026-05-01T00:00:00+08:00' }],
    ['$ sudo find /srv/ -iname “*.pdf” 2>/dev/null | head -n 3', { ...found, names: ['*.pdf'], limit: 3 }],
    ['find /srv -type l on mx-1, mx-2', { ...srv, type: 'symlink', hosts: ['mx-1', 'mx-2'] }],
    ['在 mx-1 上执行 find /srv -empty', { ...found, empty: true, hosts: ['mx-1'] }],
    ['grep -rniC2 "rm -rf" /srv', { ...srv, content: { pattern: 'rm -rf', context: 2 } }],
    [
      'zgrep -c ^a /srv/x.gz',
      { paths: ['/srv/x.gz'], caseSensitive: true, content: { pattern: '^a', regex: true, count: true } },
    ],
    ['rg -S todo /srv', { ...srv, exclude: ['.*'], content: { pattern: 'todo' } }],
    ['locate -i "*.PEM"', { names: ['*.PEM'], type: 'any' }],
    ["locate -b '\\hosts'", { names: ['hosts'], type: 'any', caseSensitive: true }],
    ['grep todo in /srv', { ...srv, content: { pattern: 'todo' } }],
  ])('%s', (message, query) => {
    expect(plan(message)).toEqual({ query });
  });

  it.each([
    ['find /srv -mtime +1 -delete', 'change', '-delete'],
    ['find /srv -exec /bin/rm {} +', 'change', '/bin/rm'],
    ['find /srv -print0 | xargs -0 chmod 600', 'change', 'chmod'],
    ['grep -r a /srv > /tmp/out', 'change', '> /tmp/out'],
    ['find /srv -type f && rm x', 'change', 'rm x'],
    ['find /srv -atime +1', 'inexpressible', '-atime +1'],
    ['find /srv -name a -o -size +1', 'inexpressible', '-o -size'],
    ['find /srv -type f -name a -o -name b', 'inexpressible', '-type f -name a -o'],
    ['find /srv ! -name cache', 'inexpressible', '! -name cache'],
    ['find $HOME -type f', 'inexpressible', '$HOME'],
    ['grep -rP "a(?=b)" /srv', 'inexpressible', '(?='],
    ['grep -rz a /srv', 'inexpressible', '-z'],
    ['grep -r a /srv | grep -v b', 'inexpressible', 'grep -v b'],
    ['locate nginx', 'inexpressible', 'locate -b'],
    ['find src -type f', 'not-understood', 'src'],
  ])('declines %s', (message, cause, part) => {
    expect(plan(message)).toEqual({ query: null, cause, reason: expect.stringContaining(part) });
  });
});
