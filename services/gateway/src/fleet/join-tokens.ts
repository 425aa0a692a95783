import { script } from '@fleetfind/bus/gateway';
import { FleetfindError, type JoinTokenRequest, type Labels } from '@fleetfind/contracts';
import { Injectable } from '@nestjs/common';
import { Redis } from 'ioredis';
import { randomBytes, X509Certificate } from 'node:crypto';
import { GatewaySettings } from '../app/gateway-settings';
import { hashSecret } from '../auth/person';

const DEFAULT_TTL_SECONDS = 3_600;

const keyOf = (token: string): string => `ff:fleet:join:${hashSecret(token.split('.', 1)[0] ?? '')}`;

/** Gives the token's labels. A host that repeats its request uses up nothing more. */
const use = script<string | null>(
  'ffUseJoinToken',
  `local labels, uses = unpack(redis.call('HMGET', KEYS[1], 'labels', 'uses'))
  if uses and redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0 then
    if tonumber(uses) < 1 then return false end
    redis.call('HSET', KEYS[1], 'uses', uses - 1, ARGV[1], 1)
  end
  return labels`,
);

export function badJoinToken(): FleetfindError {
  return new FleetfindError(
    401,
    'bad-join-token',
    'The join token is wrong, expired or used up. Make a new one with `fleetfind join-token`.',
  );
}

@Injectable()
export class JoinTokens {
  constructor(
    private readonly redis: Redis,
    private readonly settings: GatewaySettings,
  ) {}

  async create({
    ttlSeconds = DEFAULT_TTL_SECONDS,
    uses,
    labels = {},
  }: JoinTokenRequest): Promise<{ token: string; expiresAt: string }> {
    const { ca } = this.settings;
    const pin = ca ? `.${new X509Certificate(ca).fingerprint256.replaceAll(':', '').toLowerCase()}` : '';
    const token = `ffj_${randomBytes(24).toString('base64url')}${pin}`;
    const fields = { labels: JSON.stringify(labels), ...(uses && { uses }) };
    await this.redis.multi().hset(keyOf(token), fields).expire(keyOf(token), ttlSeconds).exec();
    return { token, expiresAt: new Date(Date.now() + ttlSeconds * 1_000).toISOString() };
  }

  async check(token: string): Promise<void> {
    if (!(await this.redis.exists(keyOf(token)))) throw badJoinToken();
  }

  async use(token: string, passwordSha256: string): Promise<Labels> {
    const labels = await use(this.redis, [keyOf(token)], [passwordSha256]);
    if (!labels) throw badJoinToken();
    return JSON.parse(labels) as Labels;
  }
}
