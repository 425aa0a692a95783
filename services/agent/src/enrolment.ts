import type { HostCredentials } from '@fleetfind/bus/agent';
import {
  describeIssues,
  enrolmentSchema,
  enrolRequestSchema,
  FleetfindError,
  type Enrolment,
  type EnrolRequest,
} from '@fleetfind/contracts';
import { hostname } from 'node:os';
import type { AgentSettings } from './agent-settings';
import { callGateway, pinnedCa } from './gateway-call';
import { openIdentity, saveIdentity, sha256, type Enrolled, type Identity } from './identity';

export type EnrolledIdentity = Identity & { enrolled: Enrolled };

async function requestEnrolment(gatewayUrl: string, ca: string | undefined, request: EnrolRequest): Promise<Enrolment> {
  const { error } = enrolRequestSchema.safeParse(request);
  if (error) throw new Error(`Cannot enrol: ${describeIssues(error)}.`);
  return enrolmentSchema.parse(await callGateway(gatewayUrl, 'api/enrol', { ca }, request));
}

/** Asks the gateway whether this host is still enrolled, and where Redis is now. */
export async function confirmEnrolment(
  { password, enrolled }: EnrolledIdentity,
  gatewayUrl = enrolled.gatewayUrl,
): Promise<Enrolment> {
  try {
    return await requestEnrolment(gatewayUrl, enrolled.gatewayCa, {
      name: enrolled.name,
      passwordSha256: sha256(password),
    });
  } catch (error) {
    if (!(error instanceof FleetfindError && error.code === 'bad-join-token')) throw error;
    throw new FleetfindError(
      401,
      'host-revoked',
      `The gateway no longer knows the host "${enrolled.name}": it was revoked. Join again with a new join token.`,
    );
  }
}

export const isShutOut = (error: unknown): error is FleetfindError =>
  error instanceof FleetfindError && (error.code === 'host-revoked' || error.code === 'host-disabled');

const isAway = (error: unknown): boolean => error instanceof FleetfindError && (!error.status || error.status >= 500);

async function join(identity: Identity, settings: AgentSettings): Promise<Enrolled> {
  const gatewayUrl = settings.join ?? identity.enrolled?.gatewayUrl;
  const token = settings.joinToken?.trim();
  if (!gatewayUrl || !token)
    throw new Error('This host has not joined yet. Give --join URL, and a join token in FLEETFIND_JOIN_TOKEN.');
  const gatewayCa = await pinnedCa(gatewayUrl, token);
  const name = settings.name ?? identity.enrolled?.name ?? hostname();
  const request = { token, name, passwordSha256: sha256(identity.password), labels: settings.labels };
  return {
    ...(await requestEnrolment(gatewayUrl, gatewayCa, request)),
    gatewayUrl,
    gatewayCa,
    joinTokenSha256: sha256(token),
  };
}

async function renew(identity: EnrolledIdentity, settings: AgentSettings): Promise<Enrolled> {
  const { enrolled } = identity;
  const gatewayUrl = settings.join ?? enrolled.gatewayUrl;
  try {
    return { ...enrolled, ...(await confirmEnrolment(identity, gatewayUrl)), gatewayUrl };
  } catch (error) {
    // The token that it joined with must not undo a revocation, however long that token lasts.
    const hasNewToken = settings.joinToken && sha256(settings.joinToken.trim()) !== enrolled.joinTokenSha256;
    if (isShutOut(error)) {
      if (error.code !== 'host-revoked' || !hasNewToken) throw error;
      return join(identity, settings);
    }
    // Only Redis is needed to serve, so a gateway that is away does not stop an enrolled host.
    if (!hasNewToken) return enrolled;
    // It may instead have a new CA, which the new token pins.
    return join(identity, settings).catch((failure: unknown) => {
      if (isAway(failure) && gatewayUrl === enrolled.gatewayUrl) return enrolled;
      throw failure;
    });
  }
}

export async function enrol(settings: AgentSettings): Promise<EnrolledIdentity> {
  const identity = await openIdentity(settings.dataDir);
  const before = identity.enrolled;
  const enrolled = before
    ? await renew({ ...identity, enrolled: { ...before, gatewayCa: settings.gatewayCa ?? before.gatewayCa } }, settings)
    : await join(identity, settings);
  if (settings.name && settings.name.toLowerCase() !== enrolled.name.toLowerCase()) {
    throw new Error(
      `${settings.dataDir} belongs to the host "${enrolled.name}", not "${settings.name}". Give each host its own --data-dir.`,
    );
  }
  if (JSON.stringify(enrolled) !== JSON.stringify(before))
    await saveIdentity(settings.dataDir, { ...identity, enrolled });
  return { ...identity, enrolled };
}

export function credentialsOf({ password, enrolled }: EnrolledIdentity, settings: AgentSettings): HostCredentials {
  const address = new URL(settings.redisUrl ?? enrolled.redisUrl);
  [address.username, address.password] = ['', ''];
  return {
    hostId: enrolled.hostId,
    redisUser: enrolled.redisUser,
    password,
    redisUrl: address.href,
    redisCa: settings.redisCa ?? enrolled.redisCa,
  };
}
