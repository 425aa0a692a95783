import type { Preview, TurnEvent } from '@fleetfind/contracts';
import { makeTree, removeTrees, until, type TestFleet } from '@fleetfind/testkit';
import { execFileSync } from 'node:child_process';
import {
  appendFileSync,
  copyFileSync,
  readFileSync,
  renameSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { cli, CliRun } from './cli-run';
import { startCuttableProxy } from './cuttable-proxy';
import { HOSTS, SMALL_FILES, startIncidentFleet, type IncidentFleet } from './incident-fleet';

let fleet: TestFleet;
let root: string;
let trees: IncidentFleet['trees'];
let day: string;

beforeAll(async () => ({ fleet, root, trees, day } = await startIncidentFleet()));
afterAll(async () => {
  await fleet.stop();
  removeTrees();
});

describe('an error in a time window', () => {
  const expected = () =>
    [
      ['web-01', 'app.log', 301, '14:00'],
      ['web-02', 'app.log.1.gz', 481, '14:03'],
      ['web-03', 'app.log', 601, '14:05'],
      ['web-01', 'app.log', 721, '14:07'],
    ].map(
      ([host, file, line, time]) =>
        `${host}:${root}/log/${file}:${line}:${day}T${time}:00.000Z ERROR upstream timeout <b>订单</b>`,
    );

  it("is found in plain and gzipped logs, in the user's own zone, and merged by time", async () => {
    const window = ['--since', `${day} 22:00`, '--until', `${day} 22:10`];
    const run = await cli(fleet, ['find', `${root}/log`, '-e', 'timeout', ...window, '--timeline'], {
      env: { TZ: 'Asia/Shanghai' },
    });
    expect([run.lines, run.code]).toEqual([expected(), 0]);
    expect(run.stderr).toMatch(new RegExp(`${day} 22:03:00 █+ +1\n`));
  });

  it.each([
    ['English', () => `lines containing "timeout" in ${root}/log between ${day} 14:00 and ${day} 14:10`],
    ['Chinese', () => `${root}/log 下 ${day} 14:00 到 14:10 之间包含 timeout 的日志行`],
  ])('is found in %s', async (_language, words) => {
    const run = await cli(fleet, ['ask', words(), '--timeline'], { env: { TZ: 'UTC' } });
    expect(run).toMatchObject({ stderr: expect.stringContaining('query:'), code: 0 });
    expect(run.lines).toEqual(expected());
  });

  it('keeps its context in a timeline', async () => {
    const window = ['--since', `${day}T14:02:00Z`, '--until', `${day}T14:06:00Z`];
    const run = await cli(fleet, ['find', `${root}/log`, '-e', 'timeout', ...window, '-C', '1', '--timeline']);
    expect(run.lines.map((line) => /(?:log|gz)([-:]\d+)/.exec(line.slice(line.indexOf('app.')))?.[1]).join('')).toBe(
      '-480:481-482-600:601-602',
    );
  });

  it('opens in context, through the API and the command', async () => {
    const content = { pattern: 'timeout', since: `${day}T14:02:00Z`, until: `${day}T14:04:00Z` };
    const [hit, ...others] = (await fleet.search({ query: { paths: [`${root}/log`], content } })).of('result');
    expect([hit?.host, others]).toEqual(['web-02', []]);
    const page = await fleet.json<Preview>(
      `/api/files/preview?host=web-02&path=${hit!.file}&line=${hit!.matches![0]!.line}&before=1&after=1`,
    );
    expect(page.lines.map(({ text }) => text.slice(25))).toEqual([
      'INFO served request 480',
      'ERROR upstream timeout <b>订单</b>',
      'INFO served request 482',
    ]);
    const run = await cli(fleet, ['preview', `web-02:${hit!.file}`, '481', '-C', '1']);
    expect(run.lines).toEqual(page.lines.map(({ line, text }) => `${line}${line === 481 ? ':' : '-'}${text}`));
  });

  it.each([
    () => `show line 601 of ${root}/log/app.log on web-03`,
    () => `查看 web-03 上 ${root}/log/app.log 的第601行`,
  ])('opens in words (%#)', async (words) => {
    const run = await cli(fleet, ['ask', words()]);
    expect(run).toMatchObject({ stderr: expect.stringContaining('query:'), code: 0 });
    expect(run.lines).toContain(`601:${day}T14:05:00.000Z ERROR upstream timeout <b>订单</b>`);
  });

  it.each([() => `download ${root}/log/app.log.1.gz from web-02`, () => `下载 web-02 上的 ${root}/log/app.log.1.gz`])(
    'is downloaded in words, byte for byte (%#)',
    async (words) => {
      const cwd = makeTree();
      expect(await cli(fleet, ['ask', words()], { cwd })).toMatchObject({
        stderr: expect.stringContaining('Saved'),
        code: 0,
      });
      expect(readFileSync(join(cwd, 'web-02', root, 'log/app.log.1.gz'))).toEqual(
        readFileSync(join(trees['web-02'], 'log/app.log.1.gz')),
      );
    },
  );
});

describe('following a log', () => {
  const logOf = (host: (typeof HOSTS)[number]) => join(trees[host], 'live/app.log');
  const watching = (run: CliRun) =>
    until(() =>
      run.json<TurnEvent>().some((event) => event.type === 'progress' && event.hostsStarted === event.hostsTotal),
    );
  const textsOf = (run: CliRun, host: string) =>
    run
      .json<TurnEvent>()
      .flatMap((event) => ('matches' in event && event.host === host ? event.matches!.map(({ text }) => text) : []));

  it('loses and repeats no line through both kinds of rotation and a cut connection', async () => {
    const proxy = await startCuttableProxy(fleet.url);
    const run = new CliRun({ url: proxy.url, token: fleet.token }, [
      'follow',
      `${root}/live/app.log`,
      '-e',
      'ERROR',
      '--json',
    ]);
    const written: string[] = [];
    const write = (suffix = '') => {
      written.push(`ERROR ${written.length}.`);
      for (const host of HOSTS) appendFileSync(logOf(host) + suffix, `INFO fine\n${written.at(-1)}\n`);
    };
    const caughtUp = () => until(() => HOSTS.every((host) => textsOf(run, host).length >= written.length));
    try {
      await watching(run);
      write();
      for (const host of HOSTS) renameSync(logOf(host), `${logOf(host)}.1`);
      write('.1');
      write();
      await caughtUp();
      proxy.cut();
      write();
      await caughtUp();
      for (const host of HOSTS) {
        copyFileSync(logOf(host), `${logOf(host)}.2`);
        truncateSync(logOf(host));
      }
      write();
      await caughtUp();
    } finally {
      run.child.kill('SIGINT');
      await run.ended;
      proxy.close();
    }
    for (const host of HOSTS) expect(textsOf(run, host)).toEqual(written);
    expect(run.stderr).toContain('Connection restored');
    expect([run.code, run.json<TurnEvent>().at(-1)]).toMatchObject([130, { type: 'done', outcome: 'cancelled' }]);
    await until(async () => (await cli(fleet, ['turns', '--json'])).stdout === '');
  });

  it.each([() => `follow ${root}/live/app.log on web-01`, () => `实时跟踪 web-01 上的 ${root}/live/app.log`])(
    'works in words (%#)',
    async (words) => {
      const run = new CliRun(fleet, ['ask', words()]);
      await until(() => {
        appendFileSync(logOf('web-01'), '新的一行\n');
        return run.lines.length || run.child.exitCode !== null;
      }).finally(() => run.child.kill('SIGINT'));
      expect(await run.ended).toMatchObject({ stderr: expect.stringContaining('query:'), code: 130 });
      expect(run.lines[0]).toMatch(new RegExp(`^web-01:${root}/live/app.log:\\d+:新的一行$`));
    },
  );
});

describe('a configuration that differs', () => {
  it.each([
    () => ['compare', `${root}/etc/nginx.conf`],
    () => ['ask', 'is nginx.conf the same everywhere?'],
    () => ['ask', '各台机器上的 nginx.conf 是否一致'],
  ])('is spotted and shown as diff -u would (%#)', async (args) => {
    const run = await cli(fleet, args());
    expect(run).toMatchObject({ stderr: expect.any(String), code: 0 });
    expect(run.lines.map((line) => line.replace(/\b[0-9a-f]{12}\b/, 'HASH'))).toEqual([
      `${root}/etc/nginx.conf: 2 versions`,
      '  HASH  2 hosts: web-01, web-02',
      '  HASH  1 host: web-03',
      `--- web-01:${root}/etc/nginx.conf`,
      `+++ web-03:${root}/etc/nginx.conf`,
      '@@ -1,5 +1,5 @@',
      ' user nginx;',
      '-worker_processes 4;',
      '+worker_processes 1;',
      ' # 主配置',
      ' http {',
      '   keepalive_timeout 65;',
    ]);
  });

  it('shows every changed line of a GBK file as text, with its line end', async () => {
    // 甲 and 乙, which are alike when read as UTF-8.
    const [first, second] = ['\xbc\xd7', '\xd2\xd2'];
    const copies = {
      'web-01': `a\n${first}\nb\n${first}\n`,
      'web-02': `${first}\nb\n${second}\r\n`,
      'web-03': '\xef\xbb\xbfa\n',
    };
    for (const host of HOSTS) writeFileSync(join(trees[host], 'etc/gbk.ini'), copies[host], 'latin1');
    const diffWith = async (host: string) =>
      (await cli(fleet, ['compare', `${root}/etc/gbk.ini`, '-H', 'web-01', '-H', host])).lines.slice(6);
    expect(await diffWith('web-02')).toEqual(['-a', ' 甲', ' b', '-甲', '+乙\r']);
    expect((await diffWith('web-03')).at(-1)).toBe('+\uFEFFa');
    writeFileSync(join(trees['web-03'], 'etc/gbk.ini'), 'a\n甲\nb\n甲\n');
    expect((await diffWith('web-03')).slice(-3)).toEqual(['-甲', '+甲', '\\ The same text in other bytes']);
  });

  it('names the host that lacks a file', async () => {
    const run = await cli(fleet, ['compare', `${root}/etc/motd`, '--exit-code']);
    expect([run.lines, run.code]).toEqual([
      [`${root}/etc/motd: the same on 2 hosts`, '  missing       1 host: web-03'],
      1,
    ]);
  });
});

describe('a full disk', () => {
  it.each([
    () => ['du', `${root}/lib`, '--host', 'web-02', '--depth', '2'],
    () => ['ask', `what is filling ${root}/lib on web-02?`],
    () => ['ask', `web-02 上 ${root}/lib 被什么占满了`],
  ])("is traced to its many small files, with du's figures (%#)", async (args) => {
    const du = execFileSync('du', ['-sB1', join(trees['web-02'], 'lib/php')], { encoding: 'utf8' });
    const run = await cli(fleet, args());
    expect(run).toMatchObject({ stderr: expect.any(String), code: 0 });
    expect(run.lines).toContain(`${parseInt(du)}\t${SMALL_FILES}\tweb-02:${root}/lib/php`);
  });

  it('is ranked on a terminal', async () => {
    const run = await cli(fleet, ['du', `${root}/lib`, '--depth', '2', '--color', 'never', '-q'], { terminal: true });
    const rows = run.lines.filter((line) => line.includes('█')).map((line) => line.trim().split(' ').at(-1));
    expect(rows.slice(0, 3)).toEqual(['', '/php', '/php/sessions'].map((below) => `web-02:${root}/lib${below}`));
  });
});

describe('what may not be read', () => {
  const SECRET = 'bm90IGZvciB5b3U';
  let outside: string;

  beforeAll(() => {
    outside = join(makeTree({ 'note.txt': SECRET }), 'note.txt');
    writeFileSync(join(trees['web-01'], 'etc/id_rsa'), `-----BEGIN RSA PRIVATE KEY-----\n${SECRET}\n`);
    symlinkSync(outside, join(trees['web-01'], 'etc/way-out'));
  });

  it.each([
    ['a secret', () => `${root}/etc/id_rsa`, undefined],
    ['a file outside the roots', () => outside, undefined],
    ['a link out of the roots', () => `${root}/etc/way-out`, undefined],
    [
      "a file outside the user's paths",
      () => `${root}/etc/motd`,
      () => ({ role: 'searcher' as const, paths: [`${root}/log`] }),
    ],
    [
      "a file outside the user's hosts",
      () => `${root}/etc/motd`,
      () => ({ role: 'searcher' as const, hosts: ['web-02'] }),
    ],
    ['any file, for a viewer', () => `${root}/etc/motd`, () => ({ role: 'viewer' as const })],
  ])('is refused by preview, download, follow and hash: %s', async (_what, path, grant) => {
    const user = grant ? await fleet.as('limited', grant()) : fleet;
    const runs = await Promise.all([
      cli(user, ['preview', `web-01:${path()}`]),
      cli(user, ['download', `web-01:${path()}`, '-o', '-']),
      cli(user, ['follow', path(), '-H', 'web-01', '--timeout', '2']),
      cli(user, ['find', path(), '-H', 'web-01', '--hash']),
    ]);
    for (const { stdout, stderr, code } of runs) {
      expect({ stdout, stderr, refused: code === 2 || code === 3 }).toEqual({
        stdout: '',
        stderr: expect.stringMatching(/\w/),
        refused: true,
      });
      expect(stderr).not.toContain(SECRET);
    }
  });
});
