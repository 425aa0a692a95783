import { FleetfindError, messageOf, userNameSchema, type Role } from '@fleetfind/contracts';
import { Injectable } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { GatewaySettings } from '../app/gateway-settings';
import { Log } from '../app/log';
import { AuditTrail } from '../audit/audit-trail';
import { BrowserRequests } from './browser-requests';
import { readEnv } from '../app/env-settings';
import { OidcProvider, type Identity } from './oidc-provider';
import { NOBODY, PasswordCheck } from './password-check';
import { PeopleStore } from './people-store';
import { newPerson } from './person';
import { Sessions } from './sessions';

const CALLBACK = '/api/sign-in/oidc/callback';
const ATTEMPT_SECONDS = 600;
const NO_ACCESS = 'oidc-no-access';

/** Decides which account, if any, the provider's identity opens. Both steps give where the browser goes next. */
@Injectable()
export class OidcSignIn {
  private readonly newcomerRole?: Role;

  constructor(
    private readonly provider: OidcProvider,
    private readonly people: PeopleStore,
    private readonly sessions: Sessions,
    private readonly passwordCheck: PasswordCheck,
    private readonly browser: BrowserRequests,
    private readonly audit: AuditTrail,
    private readonly log: Log,
    settings: GatewaySettings,
  ) {
    const env = readEnv(settings, { FLEETFIND_OIDC_DEFAULT_ROLE: z.enum(['viewer', 'searcher']).optional() });
    this.newcomerRole = env.FLEETFIND_OIDC_DEFAULT_ROLE;
  }

  async start(reply: FastifyReply): Promise<string> {
    try {
      const { url, attempt } = await this.provider.begin(this.callbackUrl(reply.request).href);
      // In a cookie, an attempt is bound to its browser and costs the store nothing.
      this.browser.setCookie(reply, 'oidc', `${attempt.verifier}.${attempt.state}.${attempt.nonce}`, ATTEMPT_SECONDS);
      return url;
    } catch (error) {
      return this.failed(error, reply);
    }
  }

  async finish(reply: FastifyReply): Promise<string> {
    const { request } = reply;
    const [verifier, state, nonce] = this.browser.readCookie(request, 'oidc')?.split('.') ?? [];
    this.browser.clearCookie(reply, 'oidc');
    let identity: Identity | undefined;
    try {
      if (!verifier || !state || !nonce) throw new Error('This browser began no sign-in in the last ten minutes.');
      const url = this.callbackUrl(request);
      url.search = new URL(request.url, url).search;
      identity = await this.provider.identify(url, { verifier, state, nonce });
      const { subject } = identity;
      await this.sessions.open(await this.accountOf(identity), 'oidc', reply, ({ grant, oidc }) =>
        grant && oidc?.subject === subject ? { grant } : undefined,
      );
      return '/';
    } catch (error) {
      return this.failed(error, reply, identity?.name?.slice(0, 200));
    }
  }

  private async accountOf({ subject, name }: Identity): Promise<string> {
    const noAccess = (reason: string): FleetfindError => new FleetfindError(403, NO_ACCESS, reason);
    if (name === undefined) throw noAccess('The provider gave no name, or an e-mail address that it has not verified.');
    // A name that tidying would change, such as one with a Kelvin sign for a K, could pass for another's.
    if (userNameSchema.safeParse(name).data !== name) throw noAccess('The name is not a valid user name.');
    const role = this.newcomerRole;
    let created = false;
    const account = await this.people.change(name, (person) => {
      created = !person;
      if (!person && role) return { ...newPerson(name), grant: { role }, oidc: { subject } };
      if (!person?.oidc) throw noAccess('No account of this name may sign in through the provider.');
      if ((person.oidc.subject ?? subject) !== subject) throw noAccess('The account belongs to another identity.');
      return { ...person, oidc: { subject } };
    });
    if (created) await this.audit.record(account.name, 'user.create', { user: account.name, role, oidc: true });
    return account.name;
  }

  private async failed(error: unknown, reply: FastifyReply, actor = NOBODY): Promise<string> {
    // Only messages and OAuth error codes: the library's errors also carry the provider's replies, with their tokens.
    const { cause, error: code } = error as { cause?: unknown; error?: unknown };
    const parts = [messageOf(error), cause instanceof Error && cause.message, typeof code === 'string' && code];
    const reason = parts.filter(Boolean).join(': ').slice(0, 500);
    this.log.warn({ reason }, 'OIDC sign-in failed');
    await this.passwordCheck.recordRefusal(actor, { method: 'oidc', address: reply.request.ip, reason });
    return `/#sign-in-error=${error instanceof FleetfindError && error.code === NO_ACCESS ? NO_ACCESS : 'oidc-failed'}`;
  }

  private callbackUrl(request: FastifyRequest): URL {
    return new URL(CALLBACK, this.browser.origin(request));
  }
}
