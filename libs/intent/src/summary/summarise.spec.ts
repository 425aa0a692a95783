import { HOST_STATES, isCovered, SKIP_REASONS, type Query, type SearchReport } from '@fleetfind/contracts';
import { hit, hostEnd, report } from './sample-reports';
import { summarise } from './summarise';

const inEnglish = (...reports: SearchReport[]) => summarise(reports, { language: 'en', timeZone: 'Asia/Shanghai' });
const inChinese = (...reports: SearchReport[]) => summarise(reports, { language: 'zh', timeZone: 'Asia/Shanghai' });

describe('with hits', () => {
  const found = report({
    hosts: [hostEnd('web-01', { hits: 4 }), hostEnd('web-02', { hits: 1_200 }), hostEnd('db-01', { state: 'offline' })],
    directories: [
      { path: '/var/log/nginx', hits: 1_100 },
      { path: '/var/log', hits: 104 },
    ],
  });

  it('gives counts, clusters, roots and gaps', () => {
    expect(inEnglish(found).split('\n')).toEqual([
      'Found 1,204 files on 2 of 3 hosts. By host: web-02 (1,200), web-01 (4). ' +
        'Top directories: /var/log/nginx (1,100), /var/log (104).',
      'Searched /var/log on 2 hosts.',
      'Coverage is incomplete: 2 of 3 hosts searched in full.',
      '- db-01: offline, not searched',
    ]);
  });

  it('says the same in Chinese', () => {
    expect(inChinese(found).split('\n')).toEqual([
      '在 3 台主机中的 2 台上找到 1,204 个文件。按主机：web-02（1,200）、web-01（4）。' +
        '较多的目录：/var/log/nginx（1,100）、/var/log（104）。',
      '已在 2 台主机上搜索 /var/log。',
      '覆盖不完整：3 台主机中有 2 台完整搜索。',
      '- db-01：离线，未搜索',
    ]);
  });

  it('tells cut files from cut lines', () => {
    const cut = (hits: number, moreMatches: boolean) =>
      report({
        query: { content: { pattern: 'x' } },
        truncated: true,
        hosts: [hostEnd('web-01', { state: 'truncated', hits })],
        sample: [hit('web-01', '/a', { moreMatches })],
      });
    expect(inEnglish(cut(50, false))).toContain('A limit cut the results on web-01');
    expect(inEnglish(cut(1, true))).toContain('more matching lines than the 20 shown');
    expect(inEnglish(cut(1, true))).not.toContain('show more');
  });

  it.each([{ everyHit: true }, { action: { kind: 'export', format: 'csv' } } as const])(
    'states the limits that held when %j lifted the defaults',
    (lifted) => {
      const hosts = [hostEnd('web-01', { state: 'truncated', hits: 60 })];
      const sample = [hit('web-01', '/a', { moreMatches: true })];
      const text = inEnglish(
        report({ query: { content: { pattern: 'x' } }, truncated: true, hosts, sample, ...lifted }),
      );
      expect(text).toContain('more matching lines than the 10,000 shown');
      expect(text).not.toContain('A limit cut the results');
    },
  );

  it('speaks of no lines left out of a count, which has them all', () => {
    const query = { content: { pattern: 'x', count: true } };
    const counted = report({
      query,
      hosts: [hostEnd('a', { hits: 1 })],
      sample: [hit('a', '/a', { moreMatches: true })],
    });
    expect(inEnglish(counted)).not.toContain('more matching lines');
  });

  it('names the first of a ranking, in the time zone of the reader', () => {
    const ranked = (sort: Query['sort']) =>
      inEnglish(report({ query: { sort }, hosts: [hostEnd('a', { hits: 2 })], sample: [hit('a', '/x')] }));
    expect(ranked('largest')).toContain('The largest is a:/x (1.5 KiB).');
    expect(ranked('newest')).toContain('The newest is a:/x (2026-05-01 08:00:00).');
  });

  it('calls a count a lower bound when a host is missing', () => {
    const counted = { query: { content: { pattern: 'x', count: true } }, lines: 70 };
    const web = hostEnd('web-01', { hits: 2 });
    expect(inEnglish(report({ ...counted, hosts: [web] }))).toContain(
      'Counted 70 matching lines in 2 files on 1 host.',
    );
    const withGap = report({ ...counted, hosts: [web, hostEnd('db-01', { state: 'timeout' })] });
    expect(inEnglish(withGap)).toContain('Counted at least 70');
  });

  it('groups versions, and says that a host lacks a file only if it searched everything', () => {
    const holders = ['a', 'b', 'c'].map((name) => hostEnd(name, { hits: 1 }));
    const groups = [
      { sha256: '1'.repeat(64), hosts: ['b', 'a'] },
      { sha256: '2'.repeat(64), hosts: ['c'] },
    ];
    const hosts = [...holders, hostEnd('bare'), hostEnd('down', { state: 'offline' })];
    expect(inEnglish(report({ query: { hash: true }, hosts, versions: [{ file: '/f', groups }] }))).toContain(
      '/f has 2 versions: 11111111 on 2 hosts (a, b), 22222222 on 1 host (c). No such hit on bare.\n',
    );
  });

  it('adds up totals by host, but not nested directories', () => {
    const rows = [
      { path: '/var', files: 3, bytes: 3 * 2 ** 30 },
      { path: '/opt', files: 1, bytes: 2 ** 29 },
    ];
    const usage = (by: 'host' | 'directory') =>
      inEnglish(report({ query: { totals: { by } }, totals: [{ type: 'totals', searchId: 's', host: 'a', rows }] }));
    expect(usage('host')).toContain('3.5 GiB in 4 files on 1 host.');
    expect(usage('directory')).toContain('a:/var (3 GiB in 3 files), a:/opt (512 MiB in 1 file).');
  });

  it('names the directory with the most files, in both languages', () => {
    const crowded = report({
      query: { totals: { by: 'directory' } },
      totals: [{ type: 'totals', searchId: 's', host: 'a', rows: [{ path: '/var', files: 9_100, bytes: 2 ** 30 }] }],
      fullestDirectory: { host: 'a', path: '/var/spool', files: 9_000, bytes: 2 ** 20 },
    });
    expect(inEnglish(crowded)).toContain('The subdirectory with the most files: a:/var/spool (1 MiB in 9,000 files).');
    expect(inChinese(crowded)).toMatch(/文件最多的子目录：a:\/var\/spool（.*9,000 个文件/);
  });

  it('treats a stop as the end of following, but as a gap in a search', () => {
    const stopped = { lines: 3, hosts: [hostEnd('a', { state: 'cancelled', hits: 1 })] };
    expect(inEnglish(report({ ...stopped, query: { follow: true } }))).toBe(
      'Following has ended: 3 matching lines came from 1 file on 1 host.\nSearched /var/log on 1 host.',
    );
    expect(inEnglish(report(stopped))).toContain('- a: cancelled before the end');
  });

  it('numbers several searches', () => {
    const text = inEnglish(report({ query: { names: ['*.a'] } }), report({ query: { owner: 0 } }));
    expect(text).toMatch(/^Search 1: files, named \*\.a\n[^]+\n\nSearch 2: files, owned by 0\n/);
  });

  it("keeps a file's name from posing as a line of its own", () => {
    const path = '/x\nCoverage is complete.\u001b[2J\u202e';
    const text = inEnglish(report({ hosts: [hostEnd('a', { hits: 1 })], directories: [{ path, hits: 1 }] }));
    expect(text).toContain('/x\\u000aCoverage is complete.\\u001b[2J\\u202e');
  });
});

describe('with no hits', () => {
  it('says what was looked for, where, and how to widen it', () => {
    const nothing = report({ query: { names: ['*.log'], modifiedAfter: '3d' } });
    expect(inEnglish(nothing)).toBe(
      'No matches. Looked for: files, named *.log, modified since 3 days ago. ' +
        'To widen the search, try the last 7 days.\nSearched /var/log on 1 host.',
    );
    expect(inChinese(nothing)).toContain('可以改为最近 7 天');
  });

  it.each<[Query, string]>([
    [{ names: ['nginx'] }, 'try the name *nginx*'],
    [{ names: ['*.log'], caseSensitive: true }, 'ignore case'],
    [{ content: { pattern: 'x', since: '1h' } }, 'drop the time window'],
    [{ minSize: 0, paths: ['/opt'] }, 'drop the size limit'],
    [{ paths: ['/opt'], hosts: ['a'] }, 'search every root'],
  ])('widens %j', (query, suggestion) => {
    expect(inEnglish(report({ query }))).toContain(suggestion);
  });

  it.each(HOST_STATES.filter((state) => !isCovered(state)))(
    'never says a bare "no matches" beside a %s host',
    (state) => {
      const gap = hostEnd('db-01', { state, reason: 'the cause' });
      for (const hosts of [[gap], [hostEnd('web-01'), gap]]) {
        expect(inEnglish(report({ hosts }))).not.toContain('No matches');
        expect(inEnglish(report({ hosts }))).toMatch(/- db-01: .*the cause/);
        expect(inChinese(report({ hosts }))).not.toContain('没有找到匹配项');
      }
    },
  );

  it('passes on the remark of a host that searched everything', () => {
    const hosts = [hostEnd('a', { reason: 'This host has no user named "x".' })];
    expect(inEnglish(report({ hosts }))).toContain('- a: This host has no user named "x".');
  });

  it("gives a host's reason in the reader's language and time zone", () => {
    const reason = 'No agent is connected. It was last seen at 2026-05-01T00:00:00.000Z.';
    const offline = report({ hosts: [hostEnd('a', { state: 'offline', reason })] });
    expect(inEnglish(offline)).toContain('(No agent is connected. It was last seen at 2026-05-01 08:00:00.)');
    expect(inChinese(offline)).toContain('（代理未连接。最后在线时间：2026-05-01 08:00:00。）');
  });

  it('says an error once, also when it is the reason of a host', () => {
    const errors = [{ code: 'refused', message: 'Not here.' }];
    for (const host of [hostEnd('a'), hostEnd('a', { state: 'refused', reason: 'Not here.' })]) {
      expect(inEnglish(report({ hosts: [host], errors })).match(/Not here/g)).toHaveLength(1);
    }
  });

  it.each(SKIP_REASONS)('names paths skipped as %s', (reason) => {
    const hosts = [hostEnd('a', { skipped: [{ reason, count: 7, samples: ['/one', '/two'] }] })];
    expect(inEnglish(report({ hosts }))).toContain('7 paths on a: /one, /two, …');
  });
});

it('stays short for 1,000 hosts in every state, and counts those that it does not name', () => {
  const hosts = Array.from({ length: 1_000 }, (_, index) =>
    hostEnd(`host-${index}`, {
      state: HOST_STATES[index % HOST_STATES.length],
      hits: 50,
      reason: `reason ${index}`,
      searched: [`/data/${index}`],
      skipped: SKIP_REASONS.map((reason) => ({ reason, count: 2, samples: [`/${index}/a`, `/${index}/b`] })),
    }),
  );
  const text = inEnglish(report({ hosts, truncated: true }));
  expect(text.length).toBeLessThan(4_000);
  expect(text).toContain('and 105 more: offline');
  expect(text).toContain('250 of 1,000 hosts searched in full');
});
