import { until, type EventStream, type TestFleet } from '@fleetfind/testkit';
import { appendFileSync, readdirSync, readlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { family } from '../harness/process-use';
import { median } from '../harness/race';
import { withFleet, type Suite } from '../harness/suite';

const HOSTS = ['a', 'b', 'c'];

async function timed(action: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await action();
  return performance.now() - started;
}

async function repeated(times: number, measure: () => Promise<number>): Promise<number[]> {
  const results = [];
  while (results.length < times) results.push(await measure());
  return results;
}

async function follow(fleet: TestFleet, log: string): Promise<EventStream> {
  const stream = await fleet.open({ query: { hosts: ['a'], paths: [log], follow: true }, abandonAfterSeconds: 600 });
  return stream.readUntil(() => stream.of('progress').at(-1)?.hostsStarted);
}

function lineArrives(stream: EventStream, log: string): Promise<unknown> {
  const line = `written at ${performance.now()}`;
  appendFileSync(log, `${line}\n`);
  return stream.readUntil(({ raw }) => raw.includes(line));
}

function holdsOpen(pid: number, path: string): boolean {
  const opens = (member: number): boolean => {
    try {
      return readdirSync(`/proc/${member}/fd`).some((fd) => readlinkSync(`/proc/${member}/fd/${fd}`) === path);
    } catch {
      // Its descriptors changed meanwhile, so it is still at work.
      return true;
    }
  };
  return family(pid).some(opens);
}

/** Until no process of any host has the file open that all of them were hashing. */
async function cancelMs(fleet: TestFleet, endless: string): Promise<number> {
  const stream = await fleet.open({ query: { paths: [endless], hash: true } });
  await stream.readUntil(() => stream.of('tool_call').length);
  const atWork = (): number => HOSTS.filter((host) => holdsOpen(fleet.agent(host).pid, endless)).length;
  await until(() => atWork() === HOSTS.length);
  const ms = await timed(() => fleet.cancel(stream.turnId).then(() => until(() => !atWork())));
  await stream.finish();
  return ms;
}

/** The first gateway is alone when the turn starts, so it is the one that coordinates it. */
async function takeoverMs(fleet: TestFleet, log: string): Promise<number> {
  const first = await follow(fleet, log);
  const second = await fleet.addGateway();
  const stream = await second.api.attach(first.turnId, first.ids.at(-1));
  await first.close();
  const ms = await timed(() => fleet.gateway.kill().then(() => lineArrives(stream, log)));
  await second.api.cancel(first.turnId);
  await stream.finish();
  await second.process.stop();
  await fleet.reviveGateway();
  return ms;
}

export const reactions: Suite = (data) => {
  const root = data.scratch('reactions');
  const [log, endless] = [`${root}/followed.log`, `${root}/endless.bin`];
  for (const file of [log, endless]) writeFileSync(file, '');
  truncateSync(endless, 2 ** 40);
  return withFleet(
    { hosts: Object.fromEntries(HOSTS.map((host) => [host, { roots: [root] }])) },
    async function* (fleet) {
      const stream = await follow(fleet, log);
      // The pause keeps the writes from falling into step with the agent's own rhythm.
      const arrivals = await repeated(30, () =>
        delay(Math.random() * 200).then(() => timed(() => lineArrives(stream, log))),
      );
      await fleet.cancel(stream.turnId);
      yield [
        {
          case: 'A followed line reaches the client, worst of 30',
          ours: Math.max(...arrivals),
          unit: 'ms',
          atMost: 300,
        },
      ];
      yield [
        {
          case: "Cancel stops three hosts' work",
          ours: median(await repeated(5, () => cancelMs(fleet, endless))),
          unit: 'ms',
          atMost: 250,
        },
      ];
      yield [
        {
          case: "A killed gateway's turn goes on, worst of 3",
          ours: Math.max(...(await repeated(3, () => takeoverMs(fleet, log)))),
          unit: 'ms',
          atMost: 10_000,
        },
      ];
      await stream.close();
    },
  );
};
