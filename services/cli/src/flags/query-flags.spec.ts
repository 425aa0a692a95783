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

afterEach(() => jest.useRealTimers());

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
    ['14:00', '14:10', [1, 14, 0], [1, 14, 10]],
    ['9:00', '14:10', [2, 9, 0], [2, 14, 10]],
    ['23:50', '00:10', [1, 23, 50], [2, 0, 10]],
    ['2026-05-01 08:00', '08:30', [1, 8, 0], [1, 8, 30]],
  ])('read the window from %s to %s as the latest that has begun', (since, until, start, end) => {
    jest.useFakeTimers({ now: new Date(2026, 4, 2, 13) });
    const { content } = parse('--until', until, '--since', since);
    expect([content?.since, content?.until]).toEqual([start, end].map((at) => new Date(2026, 4, ...at).toISOString()));
  });

  it('take repeated texts as any of them', () => {
    expect(parse('-e', 'a.b', '-e', 'c|d', '--without', '[x]').content).toEqual({
      pattern: String.raw`a\.b|c\|d`,
      without: String.raw`\[x\]`,
      regex: true,
    });
    expect(parse('-E', '-e', '(?i)a', '-e', 'b+').content).toEqual({ pattern: '(?:(?i)a)|(?:b+)', regex: true });
    expect(parse('-i', '-e', '-empty')).toEqual({ content: { pattern: '-empty' } });
  });

  it.each([
    [['/etc', '-empty'], "-empty is a flag of find's"],
    [['-name', '*.log'], "-name is a flag of find's"],
    [['--owner', 'root', '--owner=adm'], '--owner takes one value'],
    [['--since', '2026-05-02', '--until', '2026-05-01'], 'Give an end that is after the start'],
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
