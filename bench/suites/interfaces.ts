import { FLEETFIND, type TestFleet } from '@fleetfind/testkit';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { createHash, randomBytes } from 'node:crypto';
import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { megabytes } from '../harness/process-use';
import { median, percentile, race, type Runner } from '../harness/race';
import { oneHost, withFleet, type Suite } from '../harness/suite';
import type { Row } from '../harness/table';
import { search, send } from '../harness/timed-search';
import { quote, shell } from '../harness/timed-shell';
import { fdPeer, findCommand, RARE_NAME } from './name-race';

function cli(fleet: TestFleet, args: string, toAnswer?: (lines: string[]) => string[]): Runner {
  const withoutHost = (lines: string[]): string[] => lines.map((line) => line.replace(/^host:/, ''));
  return shell(`${quote(process.execPath)} ${quote(FLEETFIND)} ${args}`, toAnswer ?? withoutHost, {
    FLEETFIND_URL: fleet.url,
    FLEETFIND_TOKEN: fleet.token,
  });
}

async function throughCli(fleet: TestFleet, tree: string): Promise<Row[]> {
  const http = { name: 'HTTP', run: search(fleet, { paths: [tree], names: [RARE_NAME] }) };
  const ours = cli(fleet, `ask ${quote(`files with nginx in the name under ${tree}`)}`);
  const [overHttp, overFd] = await race({
    case: 'CLI: ask for a rare name',
    ours,
    peers: [http, fdPeer(`-g '${RARE_NAME}'`, [tree], 2)],
    runs: 9,
  });
  const added = {
    case: 'CLI: what `ask` adds to the search',
    ours: overHttp!.ours - overHttp!.peer!.value,
    unit: 'ms',
    atMost: 150,
  };
  const logs = [
    {
      name: 'find -printf',
      run: shell(findCommand(`-iname '*.log' -printf '%p %s %T@\\n'`, tree), (lines) =>
        lines.map((line) => line.split(' ')[0]!),
      ),
    },
  ];
  const exported = (lines: string[]): string[] => lines.flatMap((line) => /"file":"([^"]*)"/.exec(line)?.[1] ?? []);
  return [
    overFd!,
    added,
    ...(await race({
      case: 'CLI: every *.log',
      ours: cli(fleet, `find ${quote(tree)} --name '*.log' --limit 1000000`),
      peers: [fdPeer(`-g '*.log'`, [tree])],
      runs: 3,
    })),
    ...(await race({
      case: 'CLI: export every *.log',
      ours: cli(fleet, `export ${quote(tree)} --name '*.log' --format ndjson`, exported),
      peers: logs,
      runs: 3,
    })),
  ];
}

async function throughMcp(fleet: TestFleet, tree: string): Promise<Row[]> {
  const client = new Client({ name: 'benchmark', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${fleet.token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', fleet.url), { requestInit }));
  const ours: Runner = async () => {
    const started = performance.now();
    const reply = await client.callTool({ name: 'search_files', arguments: { paths: [tree], names: [RARE_NAME] } });
    return {
      ms: performance.now() - started,
      answer: () => [...new Set(JSON.stringify(reply).match(/\/[^"\\\s]*\/nginx[^"\\\s/]*/g))],
    };
  };
  return race({ case: 'MCP: rare name', ours, peers: [fdPeer(`-g '${RARE_NAME}'`, [tree], 20)], runs: 9 }).finally(() =>
    client.close(),
  );
}

async function download(fleet: TestFleet, file: string): Promise<Row[]> {
  const [written, received] = [createHash('md5'), createHash('md5')];
  for (let piece = 0; piece < 64; piece++) {
    const bytes = randomBytes(16 * 2 ** 20);
    written.update(bytes);
    appendFileSync(file, bytes);
  }
  const parts = Object.entries({
    agent: fleet.agent('host').pid,
    gateway: fleet.gateway.pid,
    Redis: fleet.redis.pid,
  }).map(([name, pid]) => {
    const before = megabytes(pid, 'Rss');
    return { name, pid, before, peak: before };
  });
  const sampler = setInterval(
    () => parts.forEach((part) => (part.peak = Math.max(part.peak, megabytes(part.pid, 'Rss')))),
    200,
  );
  const started = performance.now();
  for await (const chunk of await send(fleet, `/api/files?host=host&path=${encodeURIComponent(file)}`))
    received.update(chunk as Buffer);
  const ms = performance.now() - started;
  clearInterval(sampler);
  rmSync(file);
  if (written.digest('hex') !== received.digest('hex')) throw new Error('The download differs from the file.');
  return [
    { case: '1 GB download', ours: ms, unit: 'ms' },
    ...parts.map(({ name, before, peak }) => ({
      case: `1 GB download: ${name} grows by`,
      ours: peak - before,
      unit: 'MB',
      atMost: 100,
    })),
  ];
}

/** The manual's examples, each asked once of a gateway that has planned nothing yet. */
async function planning(fleet: TestFleet): Promise<Row[]> {
  const tables = readFileSync('docs/asking.md', 'utf8')
    .split(/^## /m)
    .find((part) => part.startsWith('What you can say'));
  const times: number[] = [];
  for (const [, message] of tables?.matchAll(/(?<=^\|.*)`([^`]+)`(?=,| +\|)/gm) ?? []) {
    const started = performance.now();
    await text(await send(fleet, '/api/plan', { message }));
    times.push(performance.now() - started);
  }
  return [
    { case: `Planning ${times.length} requests over HTTP: median`, ours: median(times), unit: 'ms', atMost: 5 },
    { case: 'The same, 95th percentile', ours: percentile(times, 0.95), unit: 'ms', atMost: 5 },
  ];
}

export const interfaces: Suite = (data) => {
  const [tree, files] = [data.million, data.scratch('download')];
  return withFleet(oneHost(tree, files), async function* (fleet) {
    yield planning(fleet);
    yield download(fleet, `${files}/random.bin`);
    yield throughCli(fleet, tree);
    yield throughMcp(fleet, tree);
  });
};
