import { FleetfindError, messageOf, type ErrorBody } from '@fleetfind/contracts';
import { readText, type HttpReply } from './transport';

/** The status of a failure that brought no reply. Its code is `network`, `stalled` or `unreachable`. */
export const NO_REPLY = 0;

export function needsSignIn(error: unknown): boolean {
  return error instanceof FleetfindError && error.status === 401;
}

export function asNetworkError(error: unknown): FleetfindError {
  if (error instanceof FleetfindError) return error;
  const message = `The connection to the gateway failed (${messageOf(error)}). Check the network and try again.`;
  return new FleetfindError(NO_REPLY, 'network', message, { cause: error });
}

export function notAGateway({ status, contentType }: HttpReply): FleetfindError {
  const answer = `The server answered ${status} with ${contentType || 'no content type'}, not as fleetfind does.`;
  return new FleetfindError(
    status,
    'unexpected-reply',
    `${answer} Check the gateway's address, and any proxy before it.`,
  );
}

/** The gateway's `{code, message}`, or a description of whatever a proxy sent instead. */
export async function errorOf(reply: HttpReply): Promise<FleetfindError> {
  const body = await readText(reply)
    .then((text) => JSON.parse(text) as Partial<ErrorBody> | null)
    .catch(() => null);
  if (typeof body?.code !== 'string' || typeof body.message !== 'string') return notAGateway(reply);
  return new FleetfindError(reply.status, body.code, body.message);
}
