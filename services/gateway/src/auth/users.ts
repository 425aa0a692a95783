import { isDeepStrictEqual } from 'node:util';
import {
  FleetfindError,
  type Grant,
  type NewUser,
  type PasswordChange,
  type UserChange,
  type UserInfo,
} from '@fleetfind/contracts';
import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { AuditTrail } from '../audit/audit-trail';
import { PasswordCheck } from './password-check';
import { Passwords } from './passwords';
import { PeopleStore } from './people-store';
import { isAccountSession, isoTime, liveCredentials, newPerson, type Person } from './person';
import { grantOf, includesRights, type Principal } from './principal';
import { UserRemovals } from './user-removals';

@Injectable()
export class Users {
  constructor(
    private readonly people: PeopleStore,
    private readonly passwords: Passwords,
    private readonly passwordCheck: PasswordCheck,
    private readonly removals: UserRemovals,
    private readonly audit: AuditTrail,
  ) {}

  async list(): Promise<UserInfo[]> {
    return (await this.people.list()).map(infoOf);
  }

  async create(caller: Principal, { name, ...account }: NewUser): Promise<UserInfo> {
    return this.apply(caller, 'user.create', name, account, (person) => {
      if (!person?.grant) return person ?? newPerson(name);
      throw new FleetfindError(409, 'user-exists', `"${person.name}" has an account already. Change that one instead.`);
    });
  }

  change(caller: Principal, name: string, change: UserChange): Promise<UserInfo> {
    return this.apply(caller, 'user.change', name, change, (person) => existing(person, name));
  }

  async remove(caller: Principal, name: string): Promise<void> {
    const { id, name: user } = existing(await this.people.find(name), name);
    await this.people.change(name, (person) => (person?.id === id ? undefined : person));
    await Promise.all([this.audit.record(caller.name, 'user.remove', { user }), this.removals.notify(id)]);
  }

  async changeOwnPassword(caller: Principal, change: PasswordChange, reply: FastifyReply): Promise<void> {
    const wrong = new FleetfindError(
      400,
      'wrong-password',
      'The current password is wrong. If you have none, an admin can set one.',
    );
    const checked = await this.passwordCheck.check(caller.name, change.current, reply);
    if (checked?.id !== caller.userId) throw wrong;
    const passwordHash = await this.passwords.hash(change.password);
    await this.people.change(caller.name, (person) => {
      if (!person || person.passwordHash !== checked.passwordHash) throw wrong;
      return withoutAccountSessions({ ...person, passwordHash }, caller.credentialId);
    });
    await this.audit.record(caller.name, 'user.password', { user: caller.name });
  }

  private async apply(
    caller: Principal,
    action: string,
    name: string,
    { password, oidc, ...rights }: UserChange,
    choose: (person: Person | undefined) => Person,
  ): Promise<UserInfo> {
    const passwordHash = password ? await this.passwords.hash(password) : undefined;
    let revokedTokens: string[] = [];
    const changed = await this.people.change(name, (found) => {
      const before = choose(found);
      let person = withGrant(before, mergedGrant(before, rights));
      if (password !== undefined) person = { ...person, passwordHash };
      if (oidc !== undefined) person = { ...person, oidc: oidc ? (person.oidc ?? {}) : undefined };
      if (password !== undefined || (before.oidc && oidc === false)) {
        person = withoutAccountSessions(person, password ? caller.credentialId : undefined);
      }
      const kept = new Set(person.credentials);
      revokedTokens = before.credentials.filter((old) => old.kind === 'token' && !kept.has(old)).map(({ id }) => id);
      return person;
    });
    await this.audit.record(caller.name, action, {
      user: changed.name,
      ...changed.grant,
      ...(password !== undefined && { password: password ? 'set' : 'removed' }),
      ...(oidc !== undefined && { oidc }),
      ...(revokedTokens.length > 0 && { revokedTokens }),
    });
    return infoOf(changed);
  }
}

function existing(person: Person | undefined, name: string): Person {
  if (person) return person;
  throw new FleetfindError(404, 'unknown-user', `There is no user "${name}". List the users to see their names.`);
}

function mergedGrant({ name, grant }: Person, change: UserChange): Grant {
  const { role = grant?.role, hosts = grant?.hosts, paths = grant?.paths } = change;
  if (role) return grantOf({ role, hosts: hosts ?? undefined, paths: paths ?? undefined });
  throw new FleetfindError(400, 'no-account', `"${name}" has only tokens. Give a role to open an account.`);
}

/** New rights end the account's sessions, and every token that exceeds them. */
function withGrant(person: Person, grant: Grant): Person {
  if (isDeepStrictEqual(person.grant, grant)) return person;
  const credentials = person.credentials.filter((credential) => includesRights(grant, credential.grant));
  return withoutAccountSessions({ ...person, grant, credentials });
}

function withoutAccountSessions(person: Person, keptId?: string): Person {
  const credentials = person.credentials.filter((held) => !isAccountSession(held) || held.id === keptId);
  return { ...person, credentials };
}

function infoOf(person: Person): UserInfo {
  const kinds = liveCredentials(person).map(({ kind }) => kind);
  return {
    name: person.name,
    ...person.grant,
    hasPassword: person.passwordHash !== undefined,
    oidc: person.oidc !== undefined,
    tokens: kinds.filter((kind) => kind === 'token').length,
    sessions: kinds.filter((kind) => kind === 'session').length,
    createdAt: new Date(person.createdAt).toISOString(),
    lastSignInAt: isoTime(person.lastSignInAt),
  };
}
