import type { AuditPage, NewToken, StartedTurn, TurnEvent } from '@fleetfind/contracts';
import { makeTree, removeTrees, startFleet, TestApi, until, type TestFleet } from '@fleetfind/testkit';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { cli, CliRun } from './cli-run';

const HOSTS = ['a', 'b', 'c'];
const FILES = 33_334;
const names = Array.from({ length: FILES }, (_, at) => `many/${at % 100}/日志-${at}.log`);
const root = makeTree({
  ...Object.fromEntries(names.map((name) => [name, ''])),
  'sheet/notes.txt': '=HYPERLINK("http://example.com", "点我")\n'.repeat(30),
});
const everyPlace = HOSTS.flatMap((host) => names.map((name) => `${host}:${root}/${name}`)).sort();
let fleet: TestFleet;

beforeAll(async () => {
  fleet = await startFleet({ hosts: Object.fromEntries(HOSTS.map((host) => [host, { roots: [root] }])) });
});
afterAll(async () => {
  await fleet.stop();
  removeTrees();
});

/** Enough of RFC 4180 for cells without line breaks. */
function recordsOf(csv: string): Record<string, string | undefined>[] {
  const cellsOf = (line: string) =>
    [...`,${line}`.matchAll(/,(?:"((?:[^"]|"")*)"|([^,]*))/g)].map(
      ([, text, bare]) => text?.replaceAll('""', '"') ?? bare,
    );
  const [header = [], ...rows] = csv.slice(1, -2).split('\r\n').map(cellsOf);
  return rows.map((row) => Object.fromEntries(header.map((name, at) => [name, row[at]])));
}

function expectWholeCsv(bytes: Buffer): void {
  expect(bytes.subarray(0, 3).toString('hex')).toBe('efbbbf');
  const records = recordsOf(bytes.toString());
  const of = (kind: string) => records.filter(({ record }) => record === kind);
  expect(
    of('hit')
      .map(({ host, path }) => `${host}:${path}`)
      .sort()
      .join() === everyPlace.join(),
  ).toBe(true);
  expect(
    of('host')
      .map(({ host, state, count }) => `${host} ${state} ${count}`)
      .sort(),
  ).toEqual(HOSTS.map((host) => `${host} complete ${FILES}`));
  expect(records.at(-1)).toMatchObject({ record: 'done', state: 'complete', count: '100002', note: '' });
}

describe('an export of 100,000 hits', () => {
  const query = { paths: [`${root}/many`] };

  it('comes from the API as CSV', async () => {
    const response = await fleet.fetch('/api/export', { body: { query, format: 'csv' } });
    expect(response.headers.get('content-disposition')).toMatch(/^attachment; filename="fleetfind-\w+\.csv"$/);
    expectWholeCsv(Buffer.from(await response.arrayBuffer()));
  });

  it('comes from a started turn as NDJSON, to its owner alone, and is audited', async () => {
    const { turnId } = await fleet.json<StartedTurn>('/api/turns', { body: { query, everyHit: true } });
    const path = `/api/turns/${turnId}/export?format=ndjson`;
    const events = (await (await fleet.fetch(path)).text())
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line) as TurnEvent);
    expect(events.filter(({ type }) => type === 'result')).toHaveLength(everyPlace.length);
    expect(events.filter(({ type }) => type !== 'result').map(({ type }) => type)).toEqual([
      'tool_call',
      'host',
      'host',
      'host',
      'done',
    ]);
    expect((await (await fleet.as('other', { role: 'admin' })).fetch(path)).status).toBe(404);
    expect((await fleet.json<AuditPage>('/api/audit?action=search.export')).entries[0]?.details).toEqual({
      turnId,
      format: 'ndjson',
    });
  });

  it('comes from the command', async () => {
    const cwd = makeTree();
    expect((await cli(fleet, ['export', `${root}/many`, '-o', 'all.csv'], { cwd })).code).toBe(0);
    expect(readdirSync(cwd)).toEqual(['all.csv']);
    expectWholeCsv(readFileSync(join(cwd, 'all.csv')));
  });
});

describe('an export', () => {
  it.each([`export the files in ${root}/many/7 as CSV`, `把 ${root}/many/7 下的文件导出为 CSV`])(
    'can be asked for in words (%#)',
    async (words) => {
      const run = await cli(fleet, ['ask', words]);
      expect(run).toMatchObject({ stderr: expect.stringContaining('query:'), code: 0 });
      expect(recordsOf(run.stdout).at(-1)).toMatchObject({
        record: 'done',
        count: `${3 * readdirSync(`${root}/many/7`).length}`,
      });
    },
  );

  it('is audited when the command writes it', async () => {
    const user = await fleet.as('exporter', { role: 'viewer' });
    await cli(user, ['export', `${root}/sheet`, '--format', 'ndjson']);
    const { entries } = await fleet.json<AuditPage>('/api/audit?action=search.export&actor=exporter');
    expect(entries).toMatchObject([{ details: { format: 'ndjson' } }]);
  });

  it.each([
    ['out.csv', '/nowhere', 'No host has'],
    ['out.xlsx', '/sheet', 'Name it .csv'],
  ])('leaves an earlier %s alone when it fails', async (name, path, reason) => {
    const cwd = makeTree({ [name]: 'earlier' });
    const run = await cli(fleet, ['export', root + path, '-o', name, '--force'], { cwd });
    expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining(reason) });
    expect([readdirSync(cwd), readFileSync(join(cwd, name), 'utf8')]).toEqual([[name], 'earlier']);
  });

  it('holds every matching line, and none as a formula', async () => {
    const run = await cli(fleet, ['export', `${root}/sheet`, '-e', 'hyperlink', '-H', 'a']);
    const texts = recordsOf(run.stdout)
      .filter(({ record }) => record === 'line')
      .map(({ text }) => text);
    expect(texts).toEqual(Array(30).fill(`'=HYPERLINK("http://example.com", "点我")`));
  });

  it.each([{ message: 'delete every log' }, { query: { hosts: ['nobody'] } }, { query: {}, format: 'xlsx' }])(
    'is refused, and no file, for %j',
    async (body) => {
      const response = await fleet.fetch('/api/export', { body });
      expect([response.status, await response.json()]).toEqual([
        400,
        { code: expect.any(String), message: expect.stringMatching(/\w/) },
      ]);
    },
  );

  it('breaks off, and never ends cleanly, when its token is revoked', async () => {
    const { id, token } = await fleet.json<NewToken>('/api/tokens', { body: { name: 'leaver', role: 'searcher' } });
    const response = await new TestApi(fleet.url, token).fetch('/api/export', {
      body: { query: { paths: [`${root}/sheet`], follow: true } },
    });
    expect(response.status).toBe(200);
    await fleet.json(`/api/tokens/${id}`, { method: 'DELETE' });
    await expect(response.text()).rejects.toMatchObject({ message: 'terminated' });
  });

  it.each([
    ['nothing of a search', [], []],
    ['what was followed', ['--follow'], ['out.csv']],
  ])('keeps %s after Ctrl-C', async (_what, flags, kept) => {
    const cwd = makeTree();
    fleet.agent('a').pause();
    const run = new CliRun(fleet, ['export', `${root}/sheet`, '-o', 'out.csv', ...flags], { cwd });
    await until(() => readdirSync(cwd).some((name) => statSync(join(cwd, name)).size));
    run.child.kill('SIGINT');
    await until(async () => !(await fleet.json<{ turns: unknown[] }>('/api/turns')).turns.length).finally(() =>
      fleet.agent('a').resume(),
    );
    expect([(await run.ended).code, readdirSync(cwd)]).toEqual([130, kept]);
  });

  it('names a host that did not answer', async () => {
    await fleet.agent('c').stop();
    const run = await cli(fleet, ['export', `${root}/sheet`]);
    const records = recordsOf(run.stdout);
    expect(records.find(({ host }) => host === 'c')).toMatchObject({ record: 'host', state: 'offline' });
    expect([records.at(-1)?.state, run.code]).toEqual(['partial', 3]);
    const following = new CliRun(fleet, ['follow', `${root}/sheet`]);
    await until(() => following.stderr.includes('Not following c: ')).finally(() => following.child.kill('SIGINT'));
    await following.ended;
  });
});
