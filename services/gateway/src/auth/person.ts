import { createHash, randomBytes, randomUUID } from 'node:crypto';
import type { Grant } from '@fleetfind/contracts';
import { grantOf, isFullAdmin, type Principal } from './principal';

export type CredentialKind = 'token' | 'session' | 'link';

/** Its rights never change: a credential that should lose some is revoked. */
export interface Credential {
  id: string;
  kind: CredentialKind;
  /** SHA-256 of the secret, which is stored nowhere. */
  hash: string;
  grant: Grant;
  createdAt: number;
  expiresAt?: number;
  /** The token that a link or session came from, and ends with. */
  tokenId?: string;
  label?: string;
  /** Came from FLEETFIND_ADMIN_TOKEN. */
  preset?: boolean;
}

/** A user with all their credentials, stored as one document. */
export interface Person {
  id: string;
  name: string;
  createdAt: number;
  /** The rights of the account, which bound its tokens. Absent: no account, only tokens. */
  grant?: Grant;
  passwordHash?: string;
  /** May sign in through the provider. The first sign-in fixes `subject`. */
  oidc?: { subject?: string };
  lastSignInAt?: number;
  credentials: Credential[];
}

/** Names differ only by more than case and Unicode composition. */
export function nameKey(name: string): string {
  return name.trim().normalize('NFC').toLowerCase();
}

export function hashSecret(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}

/** The prefix lets secret scanners find a token, and keeps it from starting with a dash. */
export function newSecret(): string {
  return `ff_${randomBytes(32).toString('base64url')}`;
}

export function newPerson(name: string): Person {
  return { id: randomUUID(), name: name.trim(), createdAt: Date.now(), credentials: [] };
}

export function newCredential(kind: CredentialKind, secret: string, grant: Grant, lifeMs?: number): Credential {
  const createdAt = Date.now();
  const expiresAt = lifeMs === undefined ? undefined : createdAt + lifeMs;
  return { id: randomUUID(), kind, hash: hashSecret(secret), grant: grantOf(grant), createdAt, expiresAt };
}

export function principalOf(person: Person, credential: Credential): Principal {
  return { name: person.name, userId: person.id, credentialId: credential.id, ...credential.grant };
}

/** Those that have neither expired nor lost the token that they came from. */
export function liveCredentials({ credentials }: Person): Credential[] {
  const now = Date.now();
  const current = credentials.filter(({ expiresAt = Infinity }) => expiresAt > now);
  const ids = new Set(current.map(({ id }) => id));
  return current.filter(({ tokenId }) => tokenId === undefined || ids.has(tokenId));
}

/** Has a lasting way to act as an admin without limits. */
export function canAdminister(person: Person | undefined): boolean {
  if (!person) return false;
  if (person.grant && isFullAdmin(person.grant) && (person.passwordHash || person.oidc?.subject)) return true;
  return person.credentials.some(({ grant, expiresAt }) => expiresAt === undefined && isFullAdmin(grant));
}

/** Opened with a password or through the provider, and not from a token. */
export function isAccountSession({ kind, tokenId }: Credential): boolean {
  return kind === 'session' && tokenId === undefined;
}

export function isoTime(epochMs: number | undefined): string | undefined {
  return epochMs === undefined ? undefined : new Date(epochMs).toISOString();
}
