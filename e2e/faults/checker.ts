import type { Query } from '@fleetfind/contracts';
import { until } from '@fleetfind/testkit';
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { descendantsOf } from '../operating/commands';
import { HOSTS, type FaultRig } from './fault-rig';
import type { WatchedTurn } from './watched-turn';

/** Keys without an expiry, each of which goes with its host, its person or its place in a capped list. */
const LASTING =
  /^ff:(format|fleet:(hosts|revision)|auth:(people|revision|token:\w+)|audit:\w+(:tally)?|conversations:.*|turns:(ended|bytes|coordinate:(id|meta|events|marker))|h:\w+:(heartbeats|jobs:(id|meta|events|marker)))$/;

function findAndGrep(root: string, { names = ['*'], content }: Query): string[] {
  const grep = content ? ['-exec', 'grep', '-lFi', content.pattern, '{}', '+'] : [];
  return execFileSync('find', [root, '-type', 'f', '-iname', names[0]!, ...grep], { encoding: 'utf8' })
    .split('\n')
    .filter(Boolean)
    .sort();
}

function expectTrueHits(rig: FaultRig, turn: WatchedTurn, query: Query, hurt: string | undefined): void {
  const results = turn.of('result');
  const truth = Object.fromEntries(HOSTS.map((host) => [host, findAndGrep(rig.roots[host]!, query)]));
  for (const { host, state, reason } of turn.of('host')) {
    const files = results.filter((result) => result.host === host).map(({ file }) => file);
    const known = new Set(truth[host]);
    // Deleting also shows a repeat as unknown.
    expect(files.filter((file) => !known.delete(file))).toEqual([]);
    if (state === 'complete' && !query.sort) expect([...known]).toEqual([]);
    if (host !== hurt)
      expect({ host, state, reason }).toMatchObject({ state: expect.stringMatching(/^(complete|truncated)$/) });
  }
  if (hurt) return;
  const everything = Object.values(truth).flat();
  expect(results).toHaveLength(Math.min(query.limit!, everything.length));
  if (!query.sort) return;
  const largest = everything.map((file) => statSync(file).size).sort((a, b) => b - a);
  expect(results.map(({ size }) => size)).toEqual(largest.slice(0, query.limit));
}

/** `written` is what every followed file was given; `hurt` is the one host that may have failed. */
export async function judgeTurn(
  rig: FaultRig,
  turn: WatchedTurn,
  written: string[],
  hurt: string | undefined,
): Promise<void> {
  const results = turn.of('result');
  expect(turn.of('done')).toEqual([turn.events.at(-1)]);
  expect(turn.of('done')[0]!.total).toBe(results.length);
  const replay = await (await rig.fleet.attach(turn.turnId)).finish();
  expect(turn.events.length).toBe(replay.events.length);
  expect(JSON.stringify(turn.events) === JSON.stringify(replay.events)).toBe(true);
  expect(turn.of('tool_call')).toHaveLength(1);
  expect(turn.of('delta').filter(({ source }) => source === 'summary')).toHaveLength(1);
  const counted = turn.of('host').map(({ host, hits }) => [host, hits]);
  expect(counted.sort(([a], [b]) => String(a).localeCompare(String(b)))).toEqual(
    HOSTS.map((host) => [host, results.filter((result) => result.host === host).length]),
  );

  const query = turn.of('tool_call')[0]!.args;
  if (!query.follow) return expectTrueHits(rig, turn, query, hurt);
  for (const host of HOSTS) {
    const lines = turn.linesOf(host);
    expect({ host, lines }).toEqual({ host, lines: host === hurt ? written.slice(0, lines.length) : written });
  }
}

async function keysWithoutAnEnd({ redis }: FaultRig): Promise<string[]> {
  const ended = new Set(await redis.zrange('ff:turns:ended', '0', '-1'));
  const keys = (await redis.keys('*')).filter(
    (key) => !LASTING.test(key) && !ended.has(/^ff:t:(\w+)(:log)?$/.exec(key)?.[1] ?? ''),
  );
  const lives = await Promise.all(keys.map((key) => redis.pttl(key)));
  return keys.filter((_key, index) => lives[index] === -1);
}

export async function expectNothingLeft(rig: FaultRig): Promise<void> {
  const { fleet } = rig;
  await until(async () => {
    expect(await fleet.json('/api/turns')).toEqual({ turns: [] });
    for (const host of HOSTS) {
      expect(await fleet.host(host)).toMatchObject({ online: true, running: 0, queued: 0 });
      // Only the engine.
      expect(descendantsOf(fleet.agent(host).pid)).toHaveLength(1);
    }
    expect(await keysWithoutAnEnd(rig)).toEqual([]);
    return true;
  });
}
