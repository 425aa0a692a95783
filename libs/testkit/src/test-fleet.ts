import type { JoinToken, Labels } from '@fleetfind/contracts';
import { startRedisServer, type RedisServer, type RedisServerOptions } from '@fleetfind/redis-server';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ServiceProcess, type Environment } from './service-process';
import { TestApi } from './test-api';

export interface HostSpec {
  roots: string[];
  labels?: Labels;
  concurrency?: number;
  env?: Environment;
  /** Further flags of `fleetfind agent`. */
  args?: string[];
  launcher?: string[];
}

export interface FleetSpec {
  hosts?: Record<string, HostSpec>;
  /** The gateways' environment. */
  env?: Environment;
  redis?: Omit<RedisServerOptions, 'dir'>;
}

export interface TestGateway {
  process: ServiceProcess;
  api: TestApi;
}

/** A real Redis with real gateway and agent processes. As a TestApi, it is the first gateway and the admin. */
export class TestFleet extends TestApi {
  readonly dir = mkdtempSync(join(tmpdir(), 'fleetfind-fleet-'));
  readonly gateways: TestGateway[] = [];
  /** Each host's processes. */
  readonly agents = new Map<string, ServiceProcess[]>();
  redis!: RedisServer;

  constructor(private readonly spec: FleetSpec) {
    super('', randomBytes(18).toString('hex'));
  }

  get gateway(): ServiceProcess {
    return this.gateways[0]!.process;
  }

  agent(name: string): ServiceProcess {
    return this.agents.get(name)![0]!;
  }

  dataDir(name: string): string {
    return join(this.dir, 'hosts', name);
  }

  /** Also after `redis.stop()`: it comes back at the same address, with its data. */
  async startRedis(): Promise<void> {
    this.redis = await startRedisServer({ dir: join(this.dir, 'redis'), ...this.spec.redis });
  }

  async addGateway(env: Environment = {}): Promise<TestGateway> {
    const variables = {
      FLEETFIND_REDIS_URL: this.redis.url,
      FLEETFIND_ADMIN_TOKEN: this.token,
      ...this.spec.env,
      ...env,
    };
    const gateway = {
      process: new ServiceProcess(['gateway', '--port', '0'], variables),
      api: new TestApi('', this.token),
    };
    this.gateways.push(gateway);
    gateway.api.url = await listeningUrl(gateway.process);
    gateway.process.args = ['gateway', '--port', new URL(gateway.api.url).port];
    this.url ||= gateway.api.url;
    return gateway;
  }

  /** Calling it again for the same name adds another process to that host. */
  async addHost(
    name: string,
    { roots, labels = {}, concurrency, env, args = [], launcher }: HostSpec,
  ): Promise<ServiceProcess> {
    const { token } = await this.json<JoinToken>('/api/join-tokens', { body: {} });
    const flags = [
      ['--join', this.url, '--name', name, '--data-dir', this.dataDir(name), ...args],
      ...roots.map((root) => ['--root', root]),
      ...Object.entries(labels).map(([key, value]) => ['--label', `${key}=${value}`]),
      concurrency ? ['--concurrency', String(concurrency)] : [],
    ];
    const agent = new ServiceProcess(['agent', ...flags.flat()], { FLEETFIND_JOIN_TOKEN: token, ...env }, launcher);
    this.agents.set(name, [...(this.agents.get(name) ?? []), agent]);
    await this.untilOnline(name, agent);
    return agent;
  }

  /** Waits until the gateway counts every running process of the host. */
  async untilOnline(name: string, agent = this.agent(name)): Promise<void> {
    const expected = (): number => this.agents.get(name)!.filter(({ running }) => running).length;
    await agent.waitFor(async () => (await this.host(name))?.workers === expected());
  }

  /** Starts a stopped or killed gateway again, on its old port. */
  async reviveGateway({ process } = this.gateways[0]!): Promise<void> {
    process.start();
    await listeningUrl(process);
  }

  async reviveAgent(name: string, agent = this.agent(name)): Promise<void> {
    agent.start();
    await this.untilOnline(name, agent);
  }

  async restartAll(signal: 'SIGTERM' | 'SIGKILL' = 'SIGTERM'): Promise<void> {
    await Promise.all(this.processes().map((service) => service.stop(signal)));
    process.kill(this.redis.pid, signal);
    await this.redis.exited;
    await this.redis.stop();
    await this.startRedis();
    await Promise.all(this.gateways.map((gateway) => this.reviveGateway(gateway)));
    await Promise.all(
      [...this.agents].flatMap(([name, agents]) => agents.map((agent) => this.reviveAgent(name, agent))),
    );
  }

  async stop(): Promise<void> {
    await Promise.all(this.processes().map((service) => service.kill()));
    await this.redis?.stop();
    rmSync(this.dir, { recursive: true, force: true });
  }

  private processes(): ServiceProcess[] {
    return [...[...this.agents.values()].flat(), ...this.gateways.map((gateway) => gateway.process)];
  }
}

function listeningUrl(gateway: ServiceProcess): Promise<string> {
  return gateway.waitFor(() => /listening on (https?:\/\/[\w.:[\]-]+)/.exec(gateway.output)?.[1]);
}

export async function startFleet(spec: FleetSpec = {}): Promise<TestFleet> {
  const fleet = new TestFleet(spec);
  try {
    await fleet.startRedis();
    await fleet.addGateway();
    await Promise.all(Object.entries(spec.hosts ?? {}).map(([name, host]) => fleet.addHost(name, host)));
    return fleet;
  } catch (error) {
    await fleet.stop();
    throw error;
  }
}
