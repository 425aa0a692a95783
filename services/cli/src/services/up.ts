import { join, resolve } from 'node:path';
import type { AgentSettings } from '@fleetfind/agent';
import { FleetfindClient } from '@fleetfind/client';
import { nodeTransport } from '@fleetfind/client/node';
import { messageOf, type FleetfindError, type SignInLink } from '@fleetfind/contracts';
import { urlOf } from './addresses';
import { agentSettings, noteMissingRoots, type HostFlags } from './agent-settings';
import { besideCommand, loadAgent, loadGateway } from './bundles';
import { defaultUpDir } from './default-dirs';
import { keepRedis } from './kept-redis';
import { runService, stopRequested, type OnExit } from './lifetime';
import { announceGateway } from './local-gateway';
import {
  externalRedis,
  refusePlainRedis,
  serverSettings,
  type RedisSettings,
  type ServerFlags,
} from './server-settings';
import { openUpDirectory, storedAdminToken } from './up-directory';
import { localUrl, planNetwork, type UpNetwork } from './up-network';

interface UpFlags extends ServerFlags, HostFlags {
  redisPort?: number;
  agent: boolean;
}

interface Store {
  settings: RedisSettings;
  /** Rejects if the private Redis is lost for good. */
  kept: Promise<void>;
}

const FOR_EVER = new Promise<void>(() => undefined);

async function openStore(flags: UpFlags, { server, outward }: UpNetwork, dir: string, onExit: OnExit): Promise<Store> {
  const external = await externalRedis();
  if (external) {
    refusePlainRedis(external, server, flags);
    return { settings: external, kept: FOR_EVER };
  }
  const redis = await keepRedis({
    dir: join(dir, 'redis'),
    port: flags.redisPort,
    tls: outward && { ...outward.redis.tls, listen: server.listen },
    report: console.error,
  });
  onExit(() => redis.stop());
  const agentRedisUrl = outward && urlOf('rediss', outward.host, redis.port);
  return { settings: { redisUrl: redis.url, redisCa: outward?.redis.ca, agentRedisUrl }, kept: redis.kept };
}

function withoutCredentials(redisUrl: string): string {
  return Object.assign(new URL(redisUrl), { username: '', password: '' }).href;
}

function revokedLine(error: unknown, { dataDir }: AgentSettings): string {
  return `This machine is not searched. ${messageOf(error)}\nTo enrol it afresh, remove ${dataDir} and start again.`;
}

/** Gives a line that says what became of this machine's agent. The fleet is served without it once it is revoked. */
async function serveThisHost(settings: AgentSettings, client: FleetfindClient, onExit: OnExit): Promise<string> {
  noteMissingRoots(settings);
  const { readIdentity, startAgent } = await loadAgent();
  const enrolled = (await readIdentity(settings.dataDir))?.enrolled;
  const joinToken = enrolled ? undefined : (await client.createJoinToken({ ttlSeconds: 60, uses: 1 })).token;
  try {
    const agent = await startAgent({ ...settings, joinToken });
    onExit(() => agent.close());
    agent.stopped.catch((error: unknown) => console.error(revokedLine(error, settings)));
    return `This machine is searchable as ${agent.name}.`;
  } catch (error) {
    // The agent's bundle has a FleetfindError class of its own.
    if (/^host-(revoked|disabled)$/.test((error as FleetfindError).code)) return revokedLine(error, settings);
    throw error;
  }
}

async function signInLine(client: FleetfindClient, url: string): Promise<string> {
  const command = process.env['npm_command'] ? besideCommand('fleetfind.js') : 'fleetfind';
  try {
    const { code } = await client.request<SignInLink>('POST', '/api/sign-in-links');
    return `Sign in: ${url}/#code=${code}\n  (\`${command} sign-in-link\` makes another link.)`;
  } catch (error) {
    // An admin may have revoked the token on purpose, and others can still sign in.
    return `Could not make a sign-in link. ${messageOf(error)}`;
  }
}

export function runUp(flags: UpFlags): Promise<void> {
  return runService(async (onExit) => {
    const dir = resolve(flags.dataDir || defaultUpDir());
    const logLevel = flags.logLevel ?? (process.stdout.isTTY ? 'warn' : 'info');
    const host = await agentSettings({ ...flags, logLevel, dataDir: join(dir, 'agent') });
    const asked = await serverSettings({ ...flags, logLevel });
    onExit(await openUpDirectory(dir));
    const network = await planNetwork(asked, flags.listen, dir);
    const { server } = network;
    const token = server.adminToken ?? (await storedAdminToken(dir));
    const { settings: redis, kept } = await openStore(flags, network, dir, onExit);

    const gateway = await (await loadGateway()).startGateway({ ...server, ...redis, adminToken: token });
    onExit(() => gateway.close());
    const url = localUrl(server, gateway.port);
    const client = new FleetfindClient({ transport: nodeTransport(server.ca), url, token });
    onExit(await announceGateway(dir, { url, token, ca: server.ca }));

    const ownAgent: AgentSettings = {
      ...host,
      join: url,
      gatewayCa: server.ca,
      redisUrl: withoutCredentials(redis.redisUrl),
      redisCa: redis.redisCa,
      privatePaths: [dir, ...(flags.tlsKey ? [resolve(flags.tlsKey)] : []), ...(host.privatePaths ?? [])],
    };
    const notes = flags.agent ? [await serveThisHost(ownAgent, client, onExit)] : [];
    if (network.outward)
      notes.push(`Hosts also need to reach ${withoutCredentials(redis.agentRedisUrl ?? redis.redisUrl)}`);
    if (server.tls && !flags.tlsCert) notes.push(`Browsers warn until they trust ${join(dir, 'tls/ca.crt')}.`);

    const shownUrl = server.publicUrl ?? url;
    const signIn = await signInLine(client, shownUrl);
    const stop = stopRequested();
    const lines = [`fleetfind listening on ${shownUrl}`, ...notes, `Its data is in ${dir}. Ctrl-C stops it.`];
    console.log(`${lines.join('\n')}\n\n  ${signIn}\n`);
    await Promise.race([stop, kept]);
  });
}
