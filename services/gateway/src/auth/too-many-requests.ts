import { FleetfindError } from '@fleetfind/contracts';
import type { FastifyReply } from 'fastify';

/** Also tells the client, in Retry-After, how long to wait. */
export function tooManyRequests(reply: FastifyReply, waitMs: number, cause: string): FleetfindError {
  const seconds = Math.max(1, Math.ceil(waitMs / 1_000));
  reply.header('retry-after', seconds);
  return new FleetfindError(429, 'rate-limited', `${cause} Try again in ${seconds} s.`);
}
