import { contentSchema, queryFields, type Query } from '@fleetfind/contracts';
import { Command } from 'commander';
import { addQueryFlags, queryOf, type QueryFlags } from './query-flags';

function parse(...args: string[]): Query {
  const command = addQueryFlags(new Command().argument('[paths...]'));
  command
    .exitOverride()
    .configureOutput({ writeErr: () => {} })
    .parse(args, { from: 'user' });
  return queryOf(command.args, command.opts<QueryFlags>());
}

describe('the flags of find', () => {
  it('reach every field of a query', () => {
    const line = `/etc /srv -H web-* -H !web-07 -n *.conf -x .git -t file --modified-after 3d --modified-before 1h
      --changed-after 2d --min-size 1.5K --max-size 2MiB --no-empty --owner root --group 10 --perm -4000
      --not-owner 0 --not-group adm --not-perm /022 --max-depth 2 -e -x -E --without y --absent -C 1 -m 5 -c
      --encoding big5 --since 2h --until 2026-05-01T08:00+08:00 -s --sort newest --limit 9 --limit-per-host 3
      --timeout 2m --hash --totals directory --depth 4 -f`;
    const query = parse(...line.split(/\s+/));
    expect(Object.keys(query).sort()).toEqual(Object.keys(queryFields).sort());
    expect(Object.keys(query.content ?? {}).sort()).toEqual(Object.keys(contentSchema.shape).sort());
    expect(query).toMatchObject({
      hosts: ['web-*', '!web-07'],
      minSize: 1_536,
      maxSize: 2_097_152,
      empty: false,
      perm: { mode: '4000', match: 'all' },
      not: { owner: 0, group: 'adm', perm: { mode: '022', match: 'any' } },
      content: { pattern: '-x', since: '2h', until: '2026-05-01T08:00+08:00' },
      timeoutSeconds: 120,
    });
  });

  it('add nothing that was not given', () => {
    expect(parse()).toStrictEqual({});
  });

  it('read a date or a time in the local zone', () => {
    expect(parse('--modified-after', '2026-5-1').modifiedAfter).toBe(new Date(2026, 4, 1).toISOString());
    expect(parse('--since', '2026-05-01 14:03').content?.since).toBe(new Date(2026, 4, 1, 14, 3).toISOString());
    expect(new Date(parse('--until', '14:03:09').content?.until ?? '').toTimeString()).toMatch(/^14:03:09/);
  });

  it.each([
    [['--since', '2026-02-30'], 'no such local time'],
    [['--since', '25:00'], 'no such local time'],
    [['--limit', '1e3'], 'whole number'],
    [['--perm', 'u+s'], 'octal'],
    [['-m', '3'], '--max-lines is about matching lines'],
    [['--since', '1h', '--without', 'a.b'], '--without is about matching lines'],
    [['--depth', '2'], '--max-depth'],
  ])('refuse %j', (args, reason) => {
    expect(() => parse(...args)).toThrow(reason);
  });
});
