import type { GatewaySettings } from '@fleetfind/gateway';
import { isLoopback, resolveListen } from './addresses';
import { besideCommand } from './bundles';
import { readCertificates, readOperatorTls, type TlsFlags } from './operator-tls';

export interface ServerFlags extends TlsFlags {
  port: number;
  listen: string;
  publicUrl?: string;
  behindProxy?: boolean;
  allowPlainRedis?: boolean;
  logLevel?: string;
}

export type RedisSettings = Pick<GatewaySettings, 'redisUrl' | 'redisCa' | 'agentRedisUrl'>;
export type ServerSettings = Omit<GatewaySettings, keyof RedisSettings>;

function redisUrlIn(name: string): string | undefined {
  const url = process.env[name];
  if (url === undefined || (/^rediss?:\/\/./.test(url) && URL.canParse(url))) return url;
  // The value stays out of the message, as it may hold a password.
  throw new Error(`${name} must look like rediss://:PASSWORD@HOST:PORT, with any / ? # in the password %-encoded.`);
}

export async function redisCaFromEnvironment(): Promise<string | undefined> {
  const file = process.env.FLEETFIND_REDIS_CA;
  return file && (await readCertificates('FLEETFIND_REDIS_CA', file)).join('');
}

export async function externalRedis(): Promise<RedisSettings | undefined> {
  const redisUrl = redisUrlIn('FLEETFIND_REDIS_URL');
  if (!redisUrl) return undefined;
  return { redisUrl, redisCa: await redisCaFromEnvironment(), agentRedisUrl: redisUrlIn('FLEETFIND_AGENT_REDIS_URL') };
}

/** Hosts send file names and contents through Redis, so a gateway that they can join must not send them in clear. */
export function refusePlainRedis(redis: RedisSettings, server: ServerSettings, flags: ServerFlags): void {
  const { protocol, hostname } = new URL(redis.agentRedisUrl ?? redis.redisUrl);
  const joinable = server.behindProxy || !isLoopback(server.listen);
  if (!joinable || protocol === 'rediss:' || isLoopback(hostname) || flags.allowPlainRedis) return;
  throw new Error(
    `Hosts would reach Redis at ${hostname} unencrypted. Use a rediss:// address in FLEETFIND_REDIS_URL or ` +
      'FLEETFIND_AGENT_REDIS_URL, or pass --allow-plain-redis if the network itself is encrypted.',
  );
}

function originOf(publicUrl: string): string {
  const url = URL.canParse(publicUrl) ? new URL(publicUrl) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== `${url.origin}/`) {
    throw new Error(`--public-url "${publicUrl}" must be a scheme and a host alone, as https://find.example.com.`);
  }
  if (url.protocol === 'http:' && !isLoopback(url.hostname)) {
    throw new Error(`--public-url ${publicUrl} would send tokens unencrypted. Use https://.`);
  }
  return url.origin;
}

export async function serverSettings(flags: ServerFlags): Promise<ServerSettings> {
  return {
    port: flags.port,
    listen: await resolveListen(flags.listen),
    publicUrl: flags.publicUrl ? originOf(flags.publicUrl) : undefined,
    behindProxy: flags.behindProxy,
    ...(await readOperatorTls(flags)),
    adminToken: process.env.FLEETFIND_ADMIN_TOKEN,
    webDir: besideCommand('web'),
    logLevel: flags.logLevel,
    env: process.env,
  };
}
