import type { PlanContext, Query } from '@fleetfind/contracts';
import { planByRules } from './plan-by-rules';

const [K, M, G] = [1024, 1024 ** 2, 1024 ** 3];
const host = (name: string, role: string, env: string) => ({ name, labels: { role, env } });
/** Wednesday 11 March 2026, 16:30 in Shanghai. */
const context: PlanContext = {
  now: Date.parse('2026-03-11T16:30:00+08:00'),
  timeZone: 'Asia/Shanghai',
  hosts: [
    host('web-01', 'front', 'prod'),
    host('pg1', 'db', 'prod'),
    host('pg2', 'db', 'staging'),
    host('backup', 'misc', 'prod'),
  ],
};

function expectQueries(cases: [string, Query][], given: Partial<PlanContext> = {}): void {
  it.each(cases)('%s', (message, query) => {
    expect(planByRules(message, { ...context, ...given })).toEqual({ query });
  });
}

describe('names and kinds', () => {
  expectQueries([
    ['*.war in /opt', { names: ['*.war'], paths: ['/opt'] }],
    ['files starting with inv_ and ending in .xlsx', { names: ['inv_*.xlsx'] }],
    ['名字里带audit的log文件', { names: ['*audit*.log'] }],
    ['文件名带订单两个字的文件', { names: ['*订单*'] }],
    ['names containing db and 2025', { names: ['*db*2025*', '*2025*db*'] }],
    ['toml or ini files, skip vendor and .git', { names: ['*.toml', '*.ini'], exclude: ['vendor', '.git'] }],
    ['not named index.php and ending in .php', { exclude: ['index.php'], names: ['*.php'] }],
    ['不以.gz结尾的目录', { exclude: ['*.gz'], type: 'directory' }],
    ['/root下有没有.ssh目录', { paths: ['/root'], names: ['.ssh'], type: 'directory' }],
    ['empty *.csv in /srv', { empty: true, names: ['*.csv'], paths: ['/srv'] }],
    ['排除 access 开头的文件', { exclude: ['access*'] }],
    ['log directories under /opt', { names: ['log'], type: 'directory', paths: ['/opt'] }],
    ['以core.开头的文件', { names: ['core.*'] }],
    ['hidden symlinks at most two levels deep', { names: ['.*'], type: 'symlink', maxDepth: 2 }],
    ['/srv/合同/2025下名字带报价的pdf', { paths: ['/srv/合同/2025'], names: ['*报价*.pdf'] }],
    ['证书，在/etc/pki', { names: ['*.pem', '*.crt', '*.cer'], paths: ['/etc/pki'] }],
    ['fnd all direcotries named cache', { type: 'directory', names: ['cache'] }],
    [
      'web 机器上 /var/log 里最近 2 天改过的 nginx 日志',
      { hosts: ['web-*'], paths: ['/var/log/**/*nginx*'], names: ['*.log'], modifiedAfter: '2d' },
    ],
    ['nginx logs in /var/log/nginx', { paths: ['/var/log/nginx'], names: ['*.log'] }],
  ]);
});

describe('sizes, owners and permissions', () => {
  expectQueries([
    ['files of 3-8 MB', { minSize: 3 * M, maxSize: 8 * M }],
    ['／ｄａｔａ下不超过２５０Ｋ的文件', { paths: ['/data'], maxSize: 250 * K }],
    ['一百五十兆以上的文件', { minSize: 150 * M }],
    ['一百零五兆以上的文件', { minSize: 105 * M }],
    ['files over half a gig', { minSize: G / 2 }],
    ['non-empty files of uid 1200', { empty: false, owner: 1200 }],
    ['属组是ops、不属于root的文件', { group: 'ops', not: { owner: 'root' } }],
    ['files writable by group or others', { perm: { mode: '0022', match: 'any' } }],
    ['files with read and write for owner, read for group and others', { perm: { mode: '0644', match: 'exact' } }],
    ['files not readable by others', { not: { perm: { mode: '0004', match: 'any' } } }],
    ['setgid files with mode 750', { perm: { mode: '2750', match: 'exact' } }],
  ]);
});

describe('times', () => {
  const between = (from: string, to: string): Query => ({
    modifiedAfter: `2026-${from}:00+08:00`,
    modifiedBefore: `2026-${to}:00+08:00`,
  });

  expectQueries([
    ['files changed in the past 36 hours', { modifiedAfter: '36h' }],
    ['两个半小时内改过的文件', { modifiedAfter: '150m' }],
    ['files untouched for 6 weeks', { modifiedBefore: '6w' }],
    ['files changed 4 to 9 days ago', { modifiedAfter: '9d', modifiedBefore: '4d' }],
    ['files whose status changed in the last hour', { changedAfter: '1h' }],
    ['今天改过的文件', { modifiedAfter: '2026-03-11T00:00:00+08:00' }],
    ['files changed since Friday', { modifiedAfter: '2026-03-06T00:00:00+08:00' }],
    ['昨天改过的文件', between('03-10T00:00', '03-11T00:00')],
    ['上周改过的文件', between('03-02T00:00', '03-09T00:00')],
    ['files changed in the last week', { modifiedAfter: '1w' }],
    ['2月1日到2月3日改过的文件', between('02-01T00:00', '02-04T00:00')],
    ['昨天下午2点到3点改过的文件', between('03-10T14:00', '03-10T15:00')],
    ['files changed between 23:50 and 00:10', between('03-10T23:50', '03-11T00:10')],
    [
      'files changed in December',
      { modifiedAfter: '2025-12-01T00:00:00+08:00', modifiedBefore: '2026-01-01T00:00:00+08:00' },
    ],
  ]);

  describe('on the day that the clocks changed', () => {
    expectQueries(
      [
        [
          'files changed on Sunday',
          { modifiedAfter: '2026-03-08T00:00:00-05:00', modifiedBefore: '2026-03-09T00:00:00-04:00' },
        ],
      ],
      { timeZone: 'America/New_York' },
    );
  });
});

describe('hosts', () => {
  const on = (...hosts: string[]): Query => ({ hosts, names: ['*.rdb'] });

  expectQueries([
    ['*.rdb on the db hosts', on('role=db')],
    ['*.rdb on the pg boxes', on('pg[0-9]*')],
    ['*.rdb on the prod db hosts', on('env=prod,role=db')],
    ['数据库机器上的*.rdb', on('role=db')],
    ['*.rdb on backup', on('backup')],
    ['pg1和pg2的*.rdb', on('pg1', 'pg2')],
    ['*.rdb on all hosts except web-01', on('!web-01')],
    ['*.rdb on the queue hosts', on('queue-*')],
    ['zone=a tier=b *.rdb', on('zone=a,tier=b')],
    ['mx-9:/var/mail', { hosts: ['mx-9'], paths: ['/var/mail'] }],
  ]);
});

describe('contents and ranking', () => {
  expectQueries([
    ['files containing PermitRootLogin yes in /etc', { content: { pattern: 'PermitRootLogin yes' }, paths: ['/etc'] }],
    ['内容包含库存不足的文件', { content: { pattern: '库存不足' } }],
    ['包含“ｘ＝１，ｙ”的文件', { content: { pattern: 'ｘ＝１，ｙ' } }],
    ['files containing "a.b" or "c"', { content: { pattern: 'a\\.b|c', regex: true } }],
    ['files that don’t mention ‘tls’', { content: { pattern: 'tls', absent: true } }],
    ['files containing "rm -rf", case sensitive', { content: { pattern: 'rm -rf' }, caseSensitive: true }],
    ['grep delete in /srv', { content: { pattern: 'delete' }, paths: ['/srv'] }],
    [
      'grep WARN with 2 lines of context, except lines containing probe, 5 lines per file',
      { content: { pattern: 'WARN', context: 2, without: 'probe', maxLines: 5 } },
    ],
    ['big5 编码、包含"a"的文件', { content: { pattern: 'a', encoding: 'big5' } }],
    ['the oldest file in /srv', { sort: 'oldest', limit: 1, paths: ['/srv'] }],
    ['/srv下最小的七个文件', { sort: 'smallest', limit: 7, paths: ['/srv'] }],
    ['*.jar, at most 3 per host, timeout 2 minutes', { names: ['*.jar'], limitPerHost: 3, timeoutSeconds: 120 }],
  ]);
});

describe('investigating', () => {
  expectQueries([
    [
      'timeouts in /var/log/api between 14:00 and 14:10',
      {
        paths: ['/var/log/api'],
        content: { pattern: 'timeout', since: '2026-03-11T14:00:00+08:00', until: '2026-03-11T14:10:00+08:00' },
      },
    ],
    [
      '最近10分钟 /var/log/api 里的 "下单失败"',
      { paths: ['/var/log/api'], content: { pattern: '下单失败', since: '10m' } },
    ],
    ['how many "GET /" in /var/log/api', { paths: ['/var/log/api'], content: { pattern: 'GET /', count: true } }],
    [
      '实时跟踪 /var/log/api.log 里的 FATAL',
      { follow: true, paths: ['/var/log/api.log'], content: { pattern: 'FATAL' } },
    ],
    ['is my.cnf the same everywhere?', { names: ['my.cnf'], hash: true }],
    ['对比各台机器的 /etc/hosts', { paths: ['/etc/hosts'], hash: true }],
    ['what is filling /srv on pg1?', { paths: ['/srv'], hosts: ['pg1'], totals: { by: 'directory' } }],
    ['/srv 下哪个目录最大', { paths: ['/srv'], totals: { by: 'directory' } }],
    ['how big is /srv on each host', { paths: ['/srv'], totals: { by: 'host' } }],
  ]);

  it('reads rotated logs for a time window, but follows only live ones', () => {
    const namesFor = (message: string) => planByRules(message, context).query?.names;
    expect(namesFor('errors since 15:00')).toEqual(expect.arrayContaining(['*.log', '*.log.*', 'messages']));
    expect(namesFor('follow errors')).toContain('*.log');
    expect(namesFor('follow errors')).not.toContain('*.log.*');
  });

  it.each([
    ['open /srv/a.txt at line 40', { kind: 'preview', line: 40 }],
    ['下载 /srv/a.txt', { kind: 'download' }],
    ['export /srv/a.txt as ndjson', { kind: 'export', format: 'ndjson' }],
    ['把 /srv/a.txt 导出成 CSV', { kind: 'export', format: 'csv' }],
    ['/srv/a.txt, save this as "Delete me, later"', { kind: 'save', name: 'Delete me, later' }],
    ['/srv/a.txt，保存为每日巡检', { kind: 'save', name: '每日巡检' }],
  ])('%s asks for an action', (message, action) => {
    expect(planByRules(message, context)).toEqual({ query: { paths: ['/srv/a.txt'] }, action });
  });

  describe('saved searches', () => {
    const query = { minSize: G, modifiedAfter: '1d' };
    expectQueries(
      [
        ['Nightly growth', query],
        ['run my saved search "nightly growth"', query],
        ['跑一下 nightly growth', query],
      ],
      { savedSearches: [{ name: 'nightly growth', query }] },
    );
  });
});

describe('follow-ups', () => {
  const previous = { paths: ['/srv'], names: ['*.log'], modifiedAfter: '3d', maxSize: M };
  const timeless = { ...previous, modifiedAfter: undefined };

  expectQueries(
    [
      ['only on pg2', { ...previous, hosts: ['pg2'] }],
      ['只要大于10K的', { ...previous, minSize: 10 * K }],
      ['over 5M', { ...previous, minSize: 5 * M, maxSize: undefined }],
      ['last 9 days instead', { ...previous, modifiedAfter: '9d' }],
      ['改成30天以前', { ...timeless, modifiedBefore: '30d' }],
      ['不限时间', timeless],
      ['also in /opt', { ...previous, paths: ['/srv', '/opt'] }],
      ['same for /opt', { ...previous, paths: ['/opt'] }],
      ['not the debug* ones', { ...previous, exclude: ['debug*'] }],
      ['containing panic', { ...previous, content: { pattern: 'panic' } }],
      ['show more', { ...previous, limitPerHost: 200 }],
      ['find files over 2G', { minSize: 2 * G }],
      ['只看/opt下的jar', { paths: ['/opt'], names: ['*.jar'] }],
      ['*.conf', { names: ['*.conf'] }],
    ],
    { previous },
  );

  it.each([
    [{ names: ['*.conf'] }, 'files'],
    [{ paths: ['/etc/nginx'] }, 'files'],
    [{ names: ['*.log'], modifiedAfter: '1d' }, 'files'],
    [{ names: ['*.log'] }, 'lines'],
    [{ paths: ['/var/log'], names: ['app*'] }, 'lines'],
    [{ paths: ['/srv'] }, 'lines'],
  ])('after a search for text in %j, takes a time for that of the %s', (search, timed) => {
    const content = { pattern: 'listen' };
    expect(planByRules('改成最近9天', { ...context, previous: { ...search, content } }).query).toEqual(
      timed === 'files'
        ? { ...search, content, modifiedAfter: '9d' }
        : { ...search, content: { ...content, since: '9d' } },
    );
  });

  it('applies a bare action to the last search, and leaves that search as it was', () => {
    const frozen = Object.freeze({ ...previous });
    expect(planByRules('导出', { ...context, previous: frozen })).toEqual({
      query: previous,
      action: { kind: 'export', format: 'csv' },
    });
  });
});

describe('declining', () => {
  it.each([
    ['find *.tmp in /srv and remove them', 'change', 'remove'],
    ['gzip the logs in /srv', 'change', 'gzip'],
    ['把/srv/a.txt改成b.txt', 'change', '改成'],
    ['给/srv/run.sh加上执行权限', 'change', '加上执行权限'],
    ['how do I delete old logs?', 'not-understood', 'delete'],
    ['shiny files in /srv', 'not-understood', 'shiny'],
    ['/srv下花里胡哨的文件', 'not-understood', '花'],
    ['find malware in /srv', 'not-understood', 'malware'],
    ['files changed 3 days ago', 'not-understood', '3 days ago'],
    ['*.txt in my home directory', 'not-understood', 'home directory'],
    ['only on pg2', 'not-understood', 'only on pg2'],
    ['files over 1G or owned by git', 'inexpressible', 'or'],
    ['files not accessed for a year', 'inexpressible', 'accessed'],
    ['files containing "a" and "b"', 'inexpressible', '"a" and "b"'],
    ['files with "tmp" in their path', 'inexpressible', 'in their path'],
    ['files over 2G and under 1G', 'inexpressible', 'over 2G'],
    ['files in /srv/../etc', 'inexpressible', '/srv/../etc'],
  ])('%s', (message, cause, part) => {
    expect(planByRules(message, context)).toEqual({ query: null, cause, reason: expect.stringContaining(part) });
  });

  it("answers in the request's language, with requests that do work", () => {
    for (const [message, script] of [
      ['frobnicate /srv', /You can ask/],
      ['折腾一下/srv', /可以这样问/],
    ] as const) {
      const declined = planByRules(message, context);
      const examples = (declined.query ? '' : declined.reason).split(script)[1]?.match(/(?<=“)[^”]+/g) ?? [];
      expect(examples).toHaveLength(3);
      expect(examples.filter((example) => !planByRules(example, context).query)).toEqual([]);
    }
  });
});
