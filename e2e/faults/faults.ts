import { reply, until } from '@fleetfind/testkit';
import { setTimeout as delay } from 'node:timers/promises';
import type { FaultRig } from './fault-rig';
import type { WatchedTurn } from './watched-turn';

/** What the seed has chosen for one round. */
export interface Scene {
  rig: FaultRig;
  /** Lists every file, and is in mid-stream when the fault begins. */
  bulk: WatchedTurn;
  host: string;
  /** How long a passing fault lasts. */
  lastsMs: number;
  heads: boolean;
  /** Starts one more turn, which is judged like the others. */
  ask(message: string): WatchedTurn;
}

/** Gives the host that it may have cost its answer. Every other host must still answer in full. */
type Fault = (scene: Scene) => Promise<string | void>;

async function expectQuickRefusals({ gateways }: FaultRig): Promise<void> {
  for (const { api } of gateways) {
    const response = await api.fetch('/api/ai-search', { body: { query: {} } });
    expect([response.status, ((await response.json()) as { code: string }).code]).toEqual([503, 'redis-unavailable']);
    expect((await api.fetch('/api/health')).status).toBe(503);
  }
}

const linkOf = async ({ rig, bulk, host }: Scene, side: 'host' | 'gateway') =>
  side === 'host' ? rig.hostLinks[host]! : (await rig.coordinatorOf(bulk.turnId)).link;

const cutLink =
  (side: 'host' | 'gateway'): Fault =>
  async (scene) => {
    const link = await linkOf(scene, side);
    link.down = true;
    link.cut();
    await delay(scene.lastsMs);
    link.down = false;
  };

export const FAULTS: Record<string, Fault> = {
  "nothing but hosts' clocks ten minutes off": async () => undefined,

  'kill -9 of the relaying gateway': async ({ rig, bulk }) => {
    await (await rig.relayOf(bulk.turnId)).process.kill();
  },

  'kill -9 of the coordinating gateway': async ({ rig, bulk }) => {
    await (await rig.coordinatorOf(bulk.turnId)).process.kill();
  },

  'a coordinator frozen until another has taken over': async ({ rig, bulk }) => {
    const { process } = await rig.coordinatorOf(bulk.turnId);
    process.pause();
    await until(() => rig.redis.hget(`ff:t:${bulk.turnId}`, 'done')).finally(() => process.resume());
  },

  'kill -9 of an agent': async ({ rig, host }) => {
    await rig.fleet.agent(host).kill();
    return host;
  },

  'a frozen agent': async ({ rig, host, lastsMs }) => {
    rig.fleet.agent(host).pause();
    await delay(2 * lastsMs);
    rig.fleet.agent(host).resume();
  },

  'a restart of Redis': async ({ rig, heads, lastsMs }) => {
    const { fleet } = rig;
    process.kill(fleet.redis.pid, heads ? 'SIGKILL' : 'SIGTERM');
    await fleet.redis.exited;
    await fleet.redis.stop();
    await expectQuickRefusals(rig);
    await delay(lastsMs);
    await fleet.startRedis();
  },

  'Redis out of memory': async ({ rig, lastsMs }) => {
    const [, limit = '0'] = await rig.redis.config('GET', 'maxmemory');
    await rig.redis.config('SET', 'maxmemory', 1);
    await expectQuickRefusals(rig);
    await delay(lastsMs);
    await rig.redis.config('SET', 'maxmemory', limit);
  },

  "a cut in a host's link": cutLink('host'),
  "a cut in a gateway's link": cutLink('gateway'),
  "a host's link left half-open": async (scene) => (await linkOf(scene, 'host')).halfOpen(),
  "a gateway's link left half-open": async (scene) => (await linkOf(scene, 'gateway')).halfOpen(),

  "a lost reply to a host's write": async (scene) =>
    (await linkOf(scene, 'host')).loseReplyTo(/:wrote\r\n/, Number(scene.heads)),

  "a lost reply to a coordinator's commit": async ({ rig, heads }) =>
    Promise.race(rig.gateways.map(({ link }) => link.loseReplyTo(/\r\nprogress:/, Number(heads)))),

  'a reader that stops reading': async ({ rig, bulk }) => {
    // The turn must end without it.
    await (bulk.stall = until(() => rig.redis.hget(`ff:t:${bulk.turnId}`, 'done')));
  },

  'a model that hangs': async (scene) => {
    const never = (): Promise<never> => new Promise(() => undefined);
    scene.rig.model.play(
      reply.searches({ names: ['*.conf'], limit: 1_000, timeoutSeconds: 120 }),
      reply.says('So far ', never),
    );
    const turn = scene.ask('zorble the quuxes for me');
    await turn.finished;
    expect(turn.of('error')).toHaveLength(1);
    expect(turn.of('result')).toHaveLength(600);
  },

  'a rolling restart': async ({ rig, host }) => {
    for (const gateway of rig.gateways) {
      expect(await gateway.process.stop()).toBe(0);
      await rig.fleet.reviveGateway(gateway);
    }
    expect(await rig.fleet.agent(host).stop()).toBe(0);
    await rig.fleet.reviveAgent(host);
    // A follow ends with its agent.
    return host;
  },
};
