import { script } from '@fleetfind/bus/gateway';
import { FleetfindError } from '@fleetfind/contracts';
import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Redis } from 'ioredis';
import { GatewaySettings } from '../app/gateway-settings';
import { BrowserRequests } from './browser-requests';
import { readEnv, wholeNumber } from '../app/env-settings';
import { secretKey } from './people-store';
import { hashSecret, type CredentialKind } from './person';
import { hasRole, isLimited, type Principal } from './principal';
import { Requires, type Access } from './route-access';
import { tooManyRequests } from './too-many-requests';

/** Finds the principal and counts the request. A Redis that is out of memory cannot count, but still admits. */
const admit = script<[principal: string, waitMs?: number] | null>(
  'ffAdmit',
  `local principal = redis.call('GET', KEYS[1])
if not principal then return false end
local counter = 'ff:auth:requests:' .. cjson.decode(principal).userId
local count = redis.pcall('INCR', counter)
if count == 1 then redis.call('PEXPIRE', counter, 60000) end
if type(count) == 'number' and count > tonumber(ARGV[1]) then return {principal, redis.call('PTTL', counter)} end
return {principal}`,
);

@Injectable()
export class AccessGuard implements CanActivate {
  private readonly requestsPerMinute: number;

  constructor(
    private readonly reflector: Reflector,
    private readonly redis: Redis,
    private readonly browser: BrowserRequests,
    settings: GatewaySettings,
  ) {
    const env = readEnv(settings, { FLEETFIND_REQUESTS_PER_MINUTE: wholeNumber(30_000, 1e9) });
    this.requestsPerMinute = env.FLEETFIND_REQUESTS_PER_MINUTE;
  }

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const targets = [context.getHandler(), context.getClass()];
    const access = this.reflector.getAllAndOverride<Access | undefined>(Requires.KEY, targets);
    if (access === 'public') return true;
    if (!access) throw new FleetfindError(403, 'forbidden', 'This route declares no role, so nobody may use it.');
    const request = context.switchToHttp().getRequest<FastifyRequest & { principal?: Principal }>();
    const principal = await this.authenticate(request, context.switchToHttp().getResponse<FastifyReply>());
    authorise(principal, access);
    request.principal = principal;
    return true;
  }

  private async authenticate(request: FastifyRequest, reply: FastifyReply): Promise<Principal> {
    const { kind, secret } = this.shownBy(request);
    if (!secret) {
      throw unauthorised(reply, 'Sign in, or send a token in the header "Authorization: Bearer TOKEN".');
    }
    const key = secretKey({ kind, hash: hashSecret(secret) });
    const admitted = await admit(this.redis, [key], [this.requestsPerMinute]);
    if (!admitted) {
      throw unauthorised(
        reply,
        kind === 'token'
          ? 'The token is wrong, expired or revoked. Ask an admin for a new one.'
          : 'Your session has ended. Sign in again.',
      );
    }
    const [principal, waitMs] = admitted;
    if (waitMs !== undefined) {
      throw tooManyRequests(reply, waitMs, `A user may make ${this.requestsPerMinute} requests a minute.`);
    }
    return JSON.parse(principal) as Principal;
  }

  /** Another scheme, such as a proxy's Basic, is not addressed to us and leaves the cookie to decide. */
  private shownBy(request: FastifyRequest): { kind: CredentialKind; secret?: string } {
    const bearer = /^Bearer\b(.*)$/i.exec(request.headers.authorization ?? '');
    if (bearer) return { kind: 'token', secret: bearer[1]?.trim() };
    const secret = this.browser.readCookie(request, 'session');
    if (secret) this.browser.requireSameOrigin(request);
    return { kind: 'session', secret };
  }
}

function unauthorised(reply: FastifyReply, message: string): FleetfindError {
  reply.header('www-authenticate', 'Bearer realm="fleetfind"');
  return new FleetfindError(401, 'unauthorized', message);
}

function authorise(principal: Principal, access: Exclude<Access, 'public'>): void {
  const role = access === 'limited-admin' ? 'admin' : access;
  if (!hasRole(principal, role)) {
    throw new FleetfindError(
      403,
      'forbidden',
      `This needs the ${role} role; yours is ${principal.role}. Ask an admin.`,
    );
  }
  if (access === 'admin' && isLimited(principal)) {
    throw new FleetfindError(403, 'forbidden', 'This needs an admin who is not limited to certain hosts or paths.');
  }
}
