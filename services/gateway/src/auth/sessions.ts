import { FleetfindError, HOUR_MS, type Grant, type Me, type SignIn, type SignInLink } from '@fleetfind/contracts';
import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { GatewaySettings } from '../app/gateway-settings';
import { AuditTrail } from '../audit/audit-trail';
import { BrowserRequests } from './browser-requests';
import { readEnv, wholeNumber } from '../app/env-settings';
import { NOBODY, PasswordCheck } from './password-check';
import { PeopleStore } from './people-store';
import { liveCredentials, newCredential, newSecret, type Credential, type Person } from './person';
import { grantOf, type Principal } from './principal';

const LINK_LIFE_MS = HOUR_MS;
/** Of each kind, from one token or from the account. The oldest makes way. */
const MAX_DERIVED = 50;

const REFUSALS = {
  password: 'The name or password is wrong.',
  token: 'The token is wrong, expired or revoked. Ask an admin for a new one.',
  link: 'The sign-in link is wrong or has expired. Make a new one, or sign in with a password or token.',
  oidc: 'Your account was changed while you were signing in. Try again.',
};
type Method = keyof typeof REFUSALS;

/** What a session or link takes its rights from: the account, or a token. */
interface Source {
  grant: Grant;
  token?: Credential;
}

/** Asked again at the moment of the change, so that nothing revoked meanwhile opens a session. */
type FindSource = (person: Person) => Source | undefined;

@Injectable()
export class Sessions {
  private readonly lifeMs: number;

  constructor(
    private readonly people: PeopleStore,
    private readonly passwordCheck: PasswordCheck,
    private readonly browser: BrowserRequests,
    private readonly audit: AuditTrail,
    settings: GatewaySettings,
  ) {
    const env = readEnv(settings, { FLEETFIND_SESSION_HOURS: wholeNumber(12, 8_784) });
    this.lifeMs = env.FLEETFIND_SESSION_HOURS * HOUR_MS;
  }

  async signIn(request: SignIn, reply: FastifyReply): Promise<Me> {
    if ('password' in request) {
      const checked = await this.passwordCheck.check(request.name, request.password, reply);
      if (!checked) throw refusal('password');
      return this.open(checked.name, 'password', reply, ({ grant, passwordHash }) =>
        grant && passwordHash === checked.passwordHash ? { grant } : undefined,
      );
    }
    const method = 'token' in request ? 'token' : 'link';
    const shown = await this.people.findPrincipal(method, 'token' in request ? request.token : request.code);
    if (shown) return this.open(shown.name, method, reply, (person) => tokenBehind(person, shown.credentialId));
    await this.passwordCheck.recordRefusal(NOBODY, { method, address: reply.request.ip });
    throw refusal(method);
  }

  /** Starts a session and sets its cookie. */
  async open(name: string, method: Method, reply: FastifyReply, findSource: FindSource): Promise<Me> {
    const secret = newSecret();
    const person = await this.people.change(name, (person) => {
      const source = person && findSource(person);
      if (!person || !source) throw refusal(method);
      return { ...withDerived(person, source, 'session', secret, this.lifeMs), lastSignInAt: Date.now() };
    });
    const session = person.credentials.at(-1);
    if (session?.kind !== 'session') throw refusal(method);
    const details = { method, address: reply.request.ip, tokenId: session.tokenId };
    await this.audit.record(person.name, 'session.open', details);
    this.browser.setCookie(reply, 'session', secret, this.lifeMs / 1_000);
    return { name: person.name, ...grantOf(session.grant) };
  }

  /** A token is left alone: signing out is no way to revoke it. */
  async close(caller: Principal, reply: FastifyReply): Promise<void> {
    let ended = false;
    await this.people.change(caller.name, (person) => {
      const isCurrent = ({ id, kind }: Credential): boolean => kind === 'session' && id === caller.credentialId;
      ended = person?.credentials.some(isCurrent) ?? false;
      return person && { ...person, credentials: person.credentials.filter((credential) => !isCurrent(credential)) };
    });
    this.browser.clearCookie(reply, 'session');
    if (ended) await this.audit.record(caller.name, 'session.close');
  }

  /** Only a token may make a link, or a session could renew itself for ever. */
  async makeLink(caller: Principal): Promise<SignInLink> {
    const code = newSecret();
    const person = await this.people.change(caller.name, (person) => {
      const source = person && tokenBehind(person, caller.credentialId);
      if (!person || source?.token?.id !== caller.credentialId) {
        throw new FleetfindError(403, 'forbidden', 'A sign-in link is made with a token, not from the console.');
      }
      return withDerived(person, source, 'link', code, LINK_LIFE_MS);
    });
    await this.audit.record(caller.name, 'session.link', { tokenId: caller.credentialId });
    return { code, expiresAt: new Date(person.credentials.at(-1)?.expiresAt ?? Date.now()).toISOString() };
  }
}

function refusal(method: Method): FleetfindError {
  return new FleetfindError(401, 'sign-in-failed', REFUSALS[method]);
}

function tokenBehind(person: Person, credentialId: string): Source | undefined {
  const live = liveCredentials(person);
  const shown = live.find(({ id }) => id === credentialId);
  const token = shown?.kind === 'token' ? shown : live.find(({ id }) => id === shown?.tokenId);
  return token && { grant: token.grant, token };
}

function withDerived(person: Person, source: Source, kind: 'session' | 'link', secret: string, lifeMs: number): Person {
  const { grant, token } = source;
  const life = Math.max(1, Math.min(lifeMs, (token?.expiresAt ?? Infinity) - Date.now()));
  const siblings = person.credentials.filter((other) => other.kind === kind && other.tokenId === token?.id);
  const displaced = new Set(siblings.slice(0, 1 - MAX_DERIVED));
  const kept = person.credentials.filter((other) => !displaced.has(other));
  return { ...person, credentials: [...kept, { ...newCredential(kind, secret, grant, life), tokenId: token?.id }] };
}
