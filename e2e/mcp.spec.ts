import { queryFields, type RunningTurn } from '@fleetfind/contracts';
import { makeTree, removeTrees, startFleet, until, type TestApi, type TestFleet } from '@fleetfind/testkit';
import { Client, StreamableHTTPClientTransport, type ClientOptions } from '@modelcontextprotocol/client';

const many = Array.from({ length: 600 }, (_, index) => [`many/file-${index}.dat`, '']);
const root = makeTree({
  'open/app.log': 'one\n超时 two\nthree\n',
  'open/long.txt': `${'x'.repeat(200)}\n`.repeat(1_000),
  'vault/plans.txt': 'plans\n',
  ...Object.fromEntries(many),
});

let fleet: TestFleet;
const clients: Client[] = [];

beforeAll(async () => {
  fleet = await startFleet({ hosts: { 'web-01': { roots: [root] }, 'db-01': { roots: [root] } } });
});
afterAll(async () => {
  await Promise.all(clients.map((client) => client.close()));
  await fleet.stop();
  removeTrees();
});

async function connect({ url, token }: TestApi, options?: ClientOptions, send?: typeof fetch) {
  const client = new Client({ name: 'test', version: '1' }, options);
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', url), { requestInit, fetch: send }));
  clients.push(client);
  return client;
}

async function call(client: Client, name: string, input: Record<string, unknown>) {
  const { content, isError } = await client.callTool({ name, arguments: input });
  const { text } = content[0] as { text: string };
  return isError ? { error: text } : { ...JSON.parse(text), length: text.length };
}

it.each<[string, ClientOptions]>([
  ['the handshake', {}],
  ['the newest protocol', { versionNegotiation: { mode: 'auto' } }],
])('lists and calls its read-only tools with %s, on gateways in turn', async (_, options) => {
  const urls = [fleet.url, (fleet.gateways[1] ?? (await fleet.addGateway())).api.url];
  let requests = 0;
  const client = await connect(fleet, options, (_url, init) => fetch(`${urls[requests++ % 2]}/mcp`, init));
  const { tools } = await client.listTools();
  expect(tools.map(({ name, annotations }) => [name, annotations?.readOnlyHint])).toEqual([
    ['search_files', true],
    ['list_hosts', true],
    ['read_file', true],
  ]);
  expect(Object.keys(tools[0]!.inputSchema.properties!)).toEqual(Object.keys(queryFields));

  const file = { host: 'web-01', path: `${root}/open/app.log` };
  expect(await call(client, 'list_hosts', {})).toMatchObject({ total: 2, online: 2 });
  expect(await call(client, 'search_files', { hosts: ['web-01'], content: { pattern: '超时' } })).toMatchObject({
    total: 1,
    coverage: { complete: true, hosts: { complete: 1 } },
    hits: [{ host: file.host, file: file.path, matches: [{ line: 2, text: '超时 two' }] }],
  });
  expect(await call(client, 'read_file', { ...file, line: 2, lines: 1 })).toMatchObject({
    lines: [{ line: 2, text: '超时 two' }],
    nextLine: 3,
  });
});

it('bounds its output, and says what it left out', async () => {
  const client = await connect(fleet);
  const found = await call(client, 'search_files', { names: ['*.dat'], limit: 5_000 });
  expect([found.total, found.hits.length + found.hitsNotShown]).toEqual([1_200, 1_200]);
  const read = await call(client, 'read_file', { host: 'db-01', path: `${root}/open/long.txt`, lines: 1_000 });
  expect(read.nextLine).toBe(read.lines.length + 1);
  expect(Math.max(found.length, read.length)).toBeLessThan(25_000);
});

it.each<[object, string]>([
  [{ extension: 'log' }, 'extension'],
  [{ paths: ['relative'] }, 'absolute'],
  [{ hosts: ['mail-*'] }, 'No host matches'],
  [{ content: { pattern: '(', regex: true } }, 'reg(ex|ular)'],
  [{ follow: true }, 'content.since'],
])('explains what is wrong with %j', async (query, cause) => {
  expect((await call(await connect(fleet), 'search_files', { ...query })).error).toMatch(new RegExp(cause));
});

it("keeps to the caller's rights", async () => {
  const file = { host: 'web-01', path: `${root}/open/app.log` };
  const viewer = await connect(await fleet.as('vera', { role: 'viewer' }));
  expect((await call(viewer, 'search_files', { names: ['app.log'] })).total).toBe(2);
  expect((await call(viewer, 'read_file', file)).error).toContain('viewer');
  expect((await call(viewer, 'search_files', { content: { pattern: 'one' } })).error).toContain('viewer');

  const scoped = await connect(await fleet.as('sam', { role: 'searcher', hosts: ['web-01'], paths: [`${root}/open`] }));
  expect((await call(scoped, 'list_hosts', {})).hosts).toMatchObject([{ name: 'web-01', roots: [`${root}/open`] }]);
  expect((await call(scoped, 'read_file', file)).lines).toHaveLength(3);
  expect(await call(scoped, 'read_file', { ...file, host: 'db-01' })).toHaveProperty('error');
  expect(await call(scoped, 'read_file', { ...file, path: `${root}/vault/plans.txt` })).toHaveProperty('error');
  expect((await fetch(`${fleet.url}/mcp`, { method: 'POST' })).status).toBe(401);
});

it('cancels the search of a client that leaves', async () => {
  const running = async () => (await fleet.json<{ turns: RunningTurn[] }>('/api/turns')).turns.length;
  const client = await connect(fleet);
  fleet.agent('db-01').pause();
  try {
    const outcome = call(client, 'search_files', { timeoutSeconds: 3_000 }).catch(() => 'abandoned');
    await until(running);
    await client.close();
    expect(await outcome).toBe('abandoned');
    await until(async () => !(await running()));
  } finally {
    fleet.agent('db-01').resume();
  }
});

it('names a host that it could not search', async () => {
  await fleet.agent('db-01').stop();
  await until(async () => !(await fleet.host('db-01'))?.online);
  expect(await call(await connect(fleet), 'search_files', { names: ['absent'] })).toMatchObject({
    coverage: { complete: false, hosts: { complete: 1, offline: 1 } },
    summary: expect.stringContaining('db-01: offline'),
  });
});
