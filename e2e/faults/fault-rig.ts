import { FleetfindClient } from '@fleetfind/client';
import { nodeTransport } from '@fleetfind/client/node';
import {
  makeTree,
  startScriptedModel,
  TestFleet,
  until,
  type ScriptedModel,
  type TestGateway,
} from '@fleetfind/testkit';
import { Redis } from 'ioredis';
import { truncateSync } from 'node:fs';
import { startNginx, type NginxProxy } from '../operating/nginx-proxy';
import { RedisLink } from './redis-link';

/** How far each host's clock is off, in every round. */
const CLOCK_MINUTES = { ahead: 10, behind: -10, punctual: 0 };
export const HOSTS = Object.keys(CLOCK_MINUTES);

const FILES_PER_HOST = 4_000;
/** Makes a host's whole listing take most of a second, so that faults land in the middle of it. */
const HOST_BYTES_PER_MS = 700;

const SHIFTED_CLOCK = `const Real = Date;
const now = () => Real.now() + 60000 * process.env.CLOCK_MINUTES;
globalThis.Date = new Proxy(Real, {
  construct: (target, args) => new target(...(args.length ? args : [now()])),
  get: (target, key) => (key === 'now' ? now : target[key]),
});`;

function hostTree(host: string, position: number): string {
  const names = Array.from(
    { length: FILES_PER_HOST },
    (_, n) => `data/${n % 40}/${host}-日志-${n}.${n % 20 ? 'dat' : 'conf'}`,
  );
  const root = makeTree({
    ...Object.fromEntries(names.map((name, n) => [name, n % 60 ? 'hay\n' : 'needle\n'])),
    'live/': '',
  });
  // No two files of the fleet have the same size, so there is one right top ten.
  names.forEach(
    (name, n) =>
      n % 20 === 1 && truncateSync(`${root}/${name}`, 100 + ((n * 7) % FILES_PER_HOST) * HOSTS.length + position),
  );
  return root;
}

export interface LinkedGateway extends TestGateway {
  link: RedisLink;
}

/** Two gateways behind nginx, Redis, a model and three agents, each service on a link to Redis of its own. */
export class FaultRig {
  readonly fleet = new TestFleet({ env: { FLEETFIND_MODEL_IDLE_SECONDS: '2', FLEETFIND_LOGGED_TURNS: '20' } });
  readonly roots = Object.fromEntries(HOSTS.map((host, position) => [host, hostTree(host, position)]));
  readonly hostLinks: Record<string, RedisLink> = {};
  readonly gateways: LinkedGateway[] = [];
  model!: ScriptedModel;
  redis!: Redis;
  /** The real client, through nginx. */
  client!: FleetfindClient;
  private nginx?: NginxProxy;

  async start(): Promise<void> {
    const { fleet } = this;
    this.model = await startScriptedModel();
    await fleet.startRedis();
    this.redis = new Redis(fleet.redis.url, { maxRetriesPerRequest: null, retryStrategy: () => 50 }).on(
      'error',
      () => undefined,
    );
    while (this.gateways.length < 2) {
      const link = await RedisLink.to(fleet.redis.url);
      this.gateways.push({ link, ...(await fleet.addGateway({ FLEETFIND_REDIS_URL: link.url, ...this.model.env() })) });
    }
    const preload = `${makeTree({ 'clock.cjs': SHIFTED_CLOCK })}/clock.cjs`;
    for (const [host, minutes] of Object.entries(CLOCK_MINUTES)) {
      const link = (this.hostLinks[host] = await RedisLink.to(fleet.redis.url, HOST_BYTES_PER_MS));
      const config = `${makeTree({ 'agent.json': JSON.stringify({ redisUrl: link.url.replace(/\/\/.*@/, '//') }) })}/agent.json`;
      const env = { NODE_OPTIONS: `--require ${preload}`, CLOCK_MINUTES: String(minutes) };
      await fleet.addHost(host, { roots: [this.roots[host]!], concurrency: 2, env, args: ['--config', config] });
    }
    this.nginx = await startNginx(
      'shipped',
      this.gateways.map(({ api }) => api.url),
      fleet.token,
    );
    this.client = new FleetfindClient({
      url: this.nginx.api.url,
      token: fleet.token,
      transport: nodeTransport(this.nginx.api.ca),
    });
  }

  /** The gateway that has subscribed to a turn's log. */
  relayOf(turnId: string): Promise<LinkedGateway> {
    return this.gatewayThatSent(new RegExp(`subscribe\\r\\n\\$\\d+\\r\\nff:t:${turnId}:log`));
  }

  /** The gateway that has read a turn's checkpoint. */
  coordinatorOf(turnId: string): Promise<LinkedGateway> {
    return this.gatewayThatSent(new RegExp(`hgetall\\r\\n\\$\\d+\\r\\nff:t:${turnId}:checkpoint`));
  }

  /** Starts again what a fault has killed, and waits for the rest to recover by itself. */
  async recover(): Promise<void> {
    const { fleet } = this;
    for (const link of this.links()) link.reapHalfOpen();
    for (const gateway of this.gateways) if (!gateway.process.running) await fleet.reviveGateway(gateway);
    for (const { api } of this.gateways) await until(() => api.json('/api/health'));
    for (const host of HOSTS) await (fleet.agent(host).running ? fleet.untilOnline(host) : fleet.reviveAgent(host));
    for (const link of this.links()) link.requests = '';
  }

  async stop(): Promise<void> {
    this.redis?.disconnect();
    await this.nginx?.stop();
    await this.fleet.stop();
    await this.model?.stop();
    for (const link of this.links()) link.close();
  }

  private links(): RedisLink[] {
    return [...Object.values(this.hostLinks), ...this.gateways.map(({ link }) => link)];
  }

  private gatewayThatSent(request: RegExp): Promise<LinkedGateway> {
    return until(() => this.gateways.find(({ link }) => request.test(link.requests)));
  }
}
