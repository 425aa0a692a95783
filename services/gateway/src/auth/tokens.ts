import { FleetfindError, type NewToken, type TokenInfo, type TokenRequest } from '@fleetfind/contracts';
import { Injectable } from '@nestjs/common';
import { AuditTrail } from '../audit/audit-trail';
import { PeopleStore } from './people-store';
import { isoTime, liveCredentials, newCredential, newPerson, newSecret, type Credential, type Person } from './person';
import { includesRights, type Principal } from './principal';

const MAX_TOKENS = 1_000;

@Injectable()
export class Tokens {
  constructor(
    private readonly people: PeopleStore,
    private readonly audit: AuditTrail,
  ) {}

  async list(): Promise<TokenInfo[]> {
    return (await this.people.list()).flatMap((person) => tokensOf(person).map((token) => infoOf(person, token)));
  }

  async create(caller: Principal, { name, label, ttlSeconds, ...grant }: TokenRequest): Promise<NewToken> {
    const secret = newSecret();
    const token = { ...newCredential('token', secret, grant, ttlSeconds && ttlSeconds * 1_000), label };
    const owner = await this.people.change(name, (person = newPerson(name)) => {
      if (person.grant && !includesRights(person.grant, grant)) {
        const rights = JSON.stringify(person.grant);
        const message = `A token cannot exceed the account of "${person.name}", ${rights}. Narrow the token, widen the account, or use another name.`;
        throw new FleetfindError(409, 'exceeds-account', message);
      }
      if (tokensOf(person).length >= MAX_TOKENS) {
        throw new FleetfindError(409, 'too-many-tokens', `"${person.name}" has ${MAX_TOKENS} tokens. Revoke some.`);
      }
      return { ...person, credentials: [...person.credentials, token] };
    });
    const info = infoOf(owner, token);
    const details = { user: owner.name, tokenId: token.id, label, ...grant, expiresAt: info.expiresAt };
    await this.audit.record(caller.name, 'token.create', details);
    return { ...info, token: secret };
  }

  async revoke(caller: Principal, id: string): Promise<void> {
    const token = (await this.list()).find((candidate) => candidate.id === id);
    if (!token)
      throw new FleetfindError(404, 'unknown-token', 'No token has that id. List the tokens to see their ids.');
    await this.people.change(
      token.name,
      (person) => person && { ...person, credentials: person.credentials.filter((held) => held.id !== id) },
    );
    await this.audit.record(caller.name, 'token.revoke', { user: token.name, tokenId: id, label: token.label });
  }
}

function tokensOf(person: Person): Credential[] {
  return liveCredentials(person).filter(({ kind }) => kind === 'token');
}

function infoOf({ name }: Person, { id, grant, label, createdAt, expiresAt, preset }: Credential): TokenInfo {
  return {
    id,
    name,
    ...grant,
    label,
    createdAt: new Date(createdAt).toISOString(),
    expiresAt: isoTime(expiresAt),
    preset,
  };
}
