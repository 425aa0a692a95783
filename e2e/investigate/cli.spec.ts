import type {
  AuditEntry,
  HostInfo,
  NewToken,
  RunningTurn,
  SavedSearch,
  TurnEvent,
  UserInfo,
} from '@fleetfind/contracts';
import { makeTree, removeTrees, startFleet, until, type TestFleet } from '@fleetfind/testkit';
import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cli, CliRun } from './cli-run';
import { startCuttableProxy } from './cuttable-proxy';

const MANY = 4_000;
const BLOB = randomBytes(3_000_000);
const root = makeTree({
  'etc/site.conf': 'a\nlisten 443;\nb\nlisten 443 ssl;\nc\n',
  'etc/站点.log': '',
  'odd/two\nlines.txt': '',
  'odd/\x1b[2Jclear.txt': 'title \x1b]0;owned\x07 \u009b \u202e end\n',
  'blob.bin': BLOB,
  ...Object.fromEntries(Array.from({ length: MANY }, (_, at) => [`many/${'long-name-'.repeat(10)}${at}`, ''])),
});
const notUtf8 = Buffer.concat([Buffer.from(`${root}/odd/gbk-`), Buffer.from([0xd6, 0xd0])]);
let fleet: TestFleet;

beforeAll(async () => {
  writeFileSync(notUtf8, '');
  fleet = await startFleet({ hosts: { a: { roots: [root], labels: { role: 'web' } } } });
});
afterAll(async () => {
  await fleet.stop();
  removeTrees();
});

const running = async () => (await fleet.json<{ turns: RunningTurn[] }>('/api/turns')).turns;

describe('searching', () => {
  it('prints hits on stdout and the coverage on stderr', async () => {
    const run = await cli(fleet, ['ask', '找包含listen 443的文件']);
    expect([run.lines, run.code]).toEqual([
      [`a:${root}/etc/site.conf:2:listen 443;`, `a:${root}/etc/site.conf:4:listen 443 ssl;`],
      0,
    ]);
    expect(run.stderr).toMatch(/\p{Script=Han}/u);
    expect(run.stderr).not.toContain('\x1b');
  });

  it.each([
    [
      ['-C', '1'],
      ['-1-a', ':2:listen 443;', '-3-b', ':4:listen 443 ssl;', '-5-c'],
    ],
    [['--count'], [':2']],
    [['-l'], ['']],
    [['--without', 'ssl'], [':2:listen 443;']],
  ])('prints %j as grep does', async (flags, endings) => {
    const run = await cli(fleet, ['find', `${root}/etc`, '-e', 'listen', '-q', ...flags]);
    expect([run.lines, run.stderr]).toEqual([endings.map((ending) => `a:${root}/etc/site.conf${ending}`), '']);
  });

  it('prints the events with --json', async () => {
    const events = (await cli(fleet, ['find', '-n', 'site.conf', '--json'])).json<TurnEvent>();
    const [first] = events;
    expect(events).toEqual((await (await fleet.attach(first?.type === 'turn' ? first.turnId : '')).finish()).events);
  });

  it('refines a request within a session', async () => {
    await cli(fleet, ['ask', `files in ${root}/etc`, '--session', 'mine']);
    expect((await cli(fleet, ['ask', 'only .log files', '--session', 'mine'])).lines).toEqual([
      `a:${root}/etc/站点.log`,
    ]);
  });

  it.each([
    [1, ['find', '-n', 'nothing-like-this'], /\w/],
    [3, ['find', `${root}/many`, '-q'], /50/],
    [2, ['ask', 'delete every log'], /\w/],
    [2, ['find', 'relative/path'], /absolute/],
    [2, ['find', '-H', 'nobody'], /nobody/],
    [2, ['find', '-E', '-e', '(unclosed'], /\w/],
    [2, ['find', '--min-size', 'big'], /10K/],
    [2, ['ask', 'files named site.conf', '-o', '/dev/null'], /--output is for/],
    [2, ['hosts', 'lsit'], /list, set, revoke/],
    [2, ['fnid'], /Did you mean find/],
  ])('exits with %i for %j, and says why', async (code, args, reason) => {
    expect(await cli(fleet, args)).toMatchObject({ code, stderr: expect.stringMatching(reason) });
  });

  it.each([
    [{ FLEETFIND_TOKEN: 'not-the-token-at-all' }, /token/i],
    [{ FLEETFIND_TOKEN: '' }, /FLEETFIND_TOKEN/],
    [{ FLEETFIND_URL: 'gateway:8080' }, /FLEETFIND_URL/],
    [{ FLEETFIND_CA: join(root, 'none.pem') }, /FLEETFIND_CA/],
  ])('names what is wrong with %j', async (env, reason) => {
    expect(await cli(fleet, ['find'], { env })).toMatchObject({ code: 2, stderr: expect.stringMatching(reason) });
  });

  it.each(['CST-8', 'UTC0', 'Nowhere/Land', ''])('searches with TZ=%s', async (TZ) => {
    expect(await cli(fleet, ['find', '-n', 'site.conf', '-q'], { env: { TZ } })).toMatchObject({ code: 0, stderr: '' });
  });
});

describe('as a Unix tool', () => {
  it('gives exact names with -0, and one line a hit without', async () => {
    const names = (await cli(fleet, ['find', `${root}/odd`, '-0'])).bytes.toString('latin1').split('\0');
    const expected = readdirSync(`${root}/odd`, 'latin1').map((name) => `a:${root}/odd/${name}`);
    expect(names.sort()).toEqual(['', ...expected].sort());
    expect((await cli(fleet, ['find', `${root}/odd`])).lines).toHaveLength(3);
  });

  it.each([[[]], [['--json']]])('lets no text from a file command a terminal %j', async (flags) => {
    const { stdout } = await cli(fleet, ['find', `${root}/odd`, '-e', 'title', ...flags], { terminal: true });
    for (const sequence of ['\x1b[2J', '\x1b]', '\x07', '\u009b', '\u202e']) expect(stdout).not.toContain(sequence);
    expect(stdout).toContain(flags.length ? '\\u009b' : '\x1b[1;31mtitle\x1b[0m \\x1b]0;owned\\x07 \\x9b \\u202e end');
  });

  it('is quiet on a closed pipe', async () => {
    const run = new CliRun(fleet, ['find', `${root}/many`, '--all']);
    run.child.stdout.destroy();
    expect(await run.ended).toMatchObject({ code: 0, stderr: '' });
  });

  it('is quiet when nobody reads its help', async () => {
    const run = new CliRun(fleet, ['find', '--help']);
    run.child.stdout.destroy();
    expect(await run.ended).toMatchObject({ code: 0, stderr: '' });
  });

  it('finds any of several texts, and previews a record as it was printed', async () => {
    const { lines } = await cli(fleet, ['find', `${root}/etc`, '-e', '443;', '-e', 'ssl', '-e', '.']);
    expect(lines).toEqual([`a:${root}/etc/site.conf:2:listen 443;`, `a:${root}/etc/site.conf:4:listen 443 ssl;`]);
    expect((await cli(fleet, ['preview', lines[0]!, '-C', '1'])).lines).toEqual(['1-a', '2:listen 443;', '3-b']);
  });

  it('prints every hit once although its connection is cut again and again', async () => {
    const proxy = await startCuttableProxy(fleet.url, 300_007);
    const run = await cli({ url: proxy.url, token: fleet.token }, ['find', `${root}/many`, '--all']);
    proxy.close();
    expect([run.lines.length, new Set(run.lines).size, run.code]).toEqual([MANY, MANY, 0]);
    expect(run.stderr).toContain('Connection restored');
  });

  it.each([
    ['Ctrl-C', 130, (run: CliRun) => run.child.kill('SIGINT')],
    [
      'the cancel command',
      3,
      async () => cli(fleet, ['cancel', (await cli(fleet, ['turns', '--json'])).json<RunningTurn>()[0]!.turnId]),
    ],
  ])('stops on the hosts after %s', async (_how, code, stop) => {
    await until(async () => !(await running()).length);
    const run = new CliRun(fleet, ['follow', `${root}/etc`, '--coverage', '--json']);
    await run.untilPrinted('"hostsStarted":1');
    await stop(run);
    expect(await run.ended).toMatchObject({ code, stderr: expect.stringContaining('a: cancelled') });
    await until(async () => !(await running()).length);
  });
});

describe('download', () => {
  it('copies the bytes to a private file, and replaces none unasked', async () => {
    const cwd = makeTree();
    const download = (...flags: string[]) => cli(fleet, ['download', `a:${root}/blob.bin`, ...flags], { cwd });
    expect((await download()).code).toBe(0);
    expect(readFileSync(join(cwd, 'blob.bin')).equals(BLOB)).toBe(true);
    expect(statSync(join(cwd, 'blob.bin')).mode & 0o777).toBe(0o600);
    expect(await download()).toMatchObject({ code: 2, stderr: expect.stringContaining('--force') });
    expect((await download('--force')).code).toBe(0);
    expect((await download('-o', '-')).bytes.equals(BLOB)).toBe(true);
  });

  it('spells out the bytes of a name that is not UTF-8', async () => {
    const cwd = makeTree();
    expect((await cli(fleet, ['ask', `download ${root}/odd/gbk-* from a`], { cwd })).code).toBe(0);
    expect(readdirSync(join(cwd, 'a', root, 'odd'))).toEqual(['gbk-%D6%D0']);
  });

  it('leaves nothing behind when it is cut', async () => {
    const [proxy, cwd] = [await startCuttableProxy(fleet.url, 1_000_000), makeTree()];
    const run = await cli({ url: proxy.url, token: fleet.token }, ['download', `a:${root}/blob.bin`], { cwd });
    proxy.close();
    expect([run.code, run.stderr, readdirSync(cwd)]).toEqual([2, expect.stringContaining('cut'), []]);
  });
});

describe('saved searches', () => {
  it('keep their relative times, and run by name', async () => {
    const name = '最近的配置/a b';
    await cli(fleet, ['saved', 'add', name, '-n', '*.conf', '--modified-after', '3d']);
    expect((await cli(fleet, ['saved', '--json'])).json<SavedSearch>()).toMatchObject([
      { name, query: { names: ['*.conf'], modifiedAfter: '3d' } },
    ]);
    expect((await cli(fleet, ['saved', 'add', name, '/etc'])).stderr).toContain('--force');
    expect((await cli(fleet, ['saved', 'run', name])).lines).toEqual([`a:${root}/etc/site.conf`]);
    expect((await cli(fleet, ['saved', 'remove', name])).code).toBe(0);
    expect(await cli(fleet, ['saved', 'run', name])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('no saved search'),
    });
  });

  it('can be given in words', async () => {
    const user = await fleet.as('daily', { role: 'viewer' });
    await cli(user, ['saved', 'add', 'today', '--ask', 'files changed today']);
    const planned = (await cli(user, ['ask', '--plan', 'files changed today'])).json<{ query: unknown }>();
    expect((await cli(user, ['saved', '--json'])).json<SavedSearch>()[0]?.query).toEqual(planned[0]?.query);
  });

  it('are hidden from other users, and from a narrower token of their owner', async () => {
    const owner = await fleet.as('ann', { role: 'searcher' });
    const path = '/api/saved-searches/private';
    await owner.json(path, { method: 'PUT', body: { query: { paths: [root] } } });
    const narrower = await fleet.as('ann', { role: 'searcher', paths: ['/var/log'] });
    for (const other of [narrower, await fleet.as('bob', { role: 'admin' })]) {
      expect(await other.json('/api/saved-searches')).toEqual({ savedSearches: [] });
      expect((await other.fetch(path, { method: 'DELETE' })).status).toBe(404);
    }
    expect((await narrower.fetch(path, { method: 'PUT', body: { query: {} } })).status).toBe(409);
  });

  it('stop at 200 a user, even when saved at once', async () => {
    const user = await fleet.as('hoarder', { role: 'viewer' });
    const save = async (name: number) =>
      (await user.fetch(`/api/saved-searches/${name}`, { method: 'PUT', body: { query: {} } })).status;
    const statuses = await Promise.all(Array.from({ length: 205 }, (_, name) => save(name)));
    expect(statuses.filter((status) => status === 409)).toHaveLength(5);
    expect(await save(statuses.indexOf(200))).toBe(200);
  });
});

describe('administration', () => {
  it('scales, labels, enrols and revokes hosts', async () => {
    expect((await cli(fleet, ['hosts', 'set', 'a', '--concurrency', '2', '--label', 'env=prod'])).code).toBe(0);
    expect((await cli(fleet, ['hosts', '--json'])).json<HostInfo>()).toMatchObject([
      { concurrency: 2, labels: { role: 'web', env: 'prod' } },
    ]);
    await cli(fleet, ['hosts', 'set', 'a', '--unlabel', 'role']);
    expect((await cli(fleet, ['hosts'])).lines[1]).toMatch(/^a +online +1 +2 .* env=prod /);
    expect((await cli(fleet, ['join-token', '--ttl', '10m'])).stdout).toContain('--join');
    await fleet.addHost('b', { roots: [makeTree()] });
    expect((await cli(fleet, ['hosts', 'revoke', 'b'])).code).toBe(0);
    expect(await fleet.host('b')).toBeUndefined();
  });

  it('makes and revokes tokens, and finds that in the audit trail', async () => {
    const [made] = (
      await cli(fleet, ['tokens', 'create', 'ci', '--role', 'viewer', '--host', 'a', '--json'])
    ).json<NewToken>();
    const holder = { url: fleet.url, token: made!.token };
    expect((await cli(fleet, ['tokens'])).stdout).toMatch(new RegExp(`${made!.id} +ci +viewer +a +all +never`));
    expect((await cli(holder, ['hosts'])).code).toBe(0);
    await cli(fleet, ['tokens', 'revoke', made!.id]);
    expect((await cli(holder, ['hosts'])).code).toBe(2);
    const entries = (await cli(fleet, ['audit', '--action', 'token', '--limit', '2', '--json'])).json<AuditEntry>();
    expect(entries.map(({ action }) => action)).toEqual(['token.revoke', 'token.create']);
    expect((await cli(fleet, ['audit', '--format', 'csv', '--since', '1h'])).stdout).toMatch(/^\uFEFF.*token\.revoke/s);
    expect((await cli(fleet, ['usage'])).lines.at(-1)).toMatch(/^total +\d/);
  });

  it('opens, changes and removes accounts, and prints a link that signs in', async () => {
    const signIn = async (body: object) =>
      (
        await fetch(`${fleet.url}/api/sign-in`, {
          method: 'POST',
          headers: { 'content-type': 'application/json' },
          body: JSON.stringify(body),
        })
      ).ok;
    const account = { name: '小王', password: 'correct horse battery' };
    await cli(fleet, ['users', 'add', '小王', '--role', 'viewer', '--path', '/etc'], {
      input: `${account.password}\r\n`,
    });
    await cli(fleet, ['users', 'set', '小王', '--role', 'searcher', '--all-paths']);
    const user = (await cli(fleet, ['users', '--json'])).json<UserInfo>().find(({ name }) => name === '小王');
    expect([user?.role, user?.paths, await signIn(account)]).toEqual(['searcher', undefined, true]);
    await cli(fleet, ['users', 'remove', '小王']);
    expect(await signIn(account)).toBe(false);
    const [address, code] = (await cli(fleet, ['sign-in-link'])).stdout.trim().split('#code=');
    expect([address, await signIn({ code })]).toEqual([`${fleet.url}/`, true]);
  });
});
