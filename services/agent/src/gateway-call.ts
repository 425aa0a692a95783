import { FleetfindError, messageOf, type ErrorBody } from '@fleetfind/contracts';
import { X509Certificate } from 'node:crypto';
import * as http from 'node:http';
import * as https from 'node:https';
import { text } from 'node:stream/consumers';
import { sha256 } from './identity';

const TIMEOUT_MS = 15_000;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

function routeOf(gatewayUrl: string, path: string): URL {
  const url = URL.parse(path, gatewayUrl.replace(/\/*$/, '/'));
  if (!url || !/^https?:$/.test(url.protocol))
    throw new Error(`"${gatewayUrl}" is not a gateway's URL. Write it as https://HOST:PORT.`);
  if (url.protocol === 'http:' && !LOOPBACK.test(url.hostname)) {
    throw new Error(`${gatewayUrl} is not encrypted, which only loopback may be. Use the gateway's https:// address.`);
  }
  return url;
}

/** Rejects with a FleetfindError: the gateway's own, or one of status 0 if it could not be reached. */
export async function callGateway(
  gatewayUrl: string,
  path: string,
  tls: Pick<https.RequestOptions, 'ca' | 'rejectUnauthorized'>,
  body?: object,
): Promise<unknown> {
  const url = routeOf(gatewayUrl, path);
  const headers = body && { 'content-type': 'application/json' };
  const options = {
    ...tls,
    method: body ? 'POST' : 'GET',
    headers,
    agent: false,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  };
  let status = 0;
  let reply: unknown;
  try {
    const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
      (url.protocol === 'https:' ? https : http)
        .request(url, options, resolve)
        .on('error', reject)
        .end(JSON.stringify(body));
    });
    status = response.statusCode ?? 0;
    reply = JSON.parse(await text(response));
  } catch (error) {
    const cause = status ? `it answered ${status}, and not with JSON` : messageOf(error);
    throw new FleetfindError(
      0,
      'gateway-unreachable',
      `Cannot use the gateway at ${gatewayUrl}: ${cause}. Check its address and certificate.`,
    );
  }
  if (status === 200) return reply;
  const { code = 'gateway-failed', message = `The gateway answered ${status}.` } = reply as Partial<ErrorBody>;
  throw new FleetfindError(status, code, message);
}

/** The CA that a join token pins, if it pins one. It is fetched unverified, and believed only for its hash. */
export async function pinnedCa(gatewayUrl: string, joinToken: string): Promise<string | undefined> {
  const pin = joinToken.split('.')[1];
  if (!pin) return undefined;
  const { ca } = (await callGateway(gatewayUrl, 'api/enrol/ca', { rejectUnauthorized: false })) as { ca: string };
  // Only the certificate that was hashed is kept, whatever came with it.
  const certificate = new X509Certificate(ca);
  if (sha256(certificate.raw) === pin) return certificate.toString();
  throw new FleetfindError(
    401,
    'wrong-ca',
    `The CA at ${gatewayUrl} is not the one that the join token pins. Check the address, or make a new token there.`,
  );
}
