import { isOutage } from '@fleetfind/bus/gateway';
import { FleetfindError, LIMITS } from '@fleetfind/contracts';
import { Catch, HttpException, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { randomUUID } from 'node:crypto';
import { describeError, Log } from './log';

function fromHttpException(error: HttpException): FleetfindError {
  const status = error.getStatus();
  if (status === 404) return new FleetfindError(404, 'not-found', 'No such route. /api/openapi.json lists them.');
  if (status === 413)
    return new FleetfindError(413, 'too-large', `The body is over ${LIMITS.bodyBytes} bytes. Send less.`);
  return new FleetfindError(status, 'bad-request', `${error.message}. Send JSON, with Content-Type: application/json.`);
}

/** Gives any failure a form that is safe to show. An unexpected one is logged, and shown only as a reference. */
export function toPublicError(error: unknown, log: Log, context: object = {}): FleetfindError {
  if (error instanceof FleetfindError) return error;
  if (error instanceof HttpException) return fromHttpException(error);
  if (isOutage(error)) {
    return new FleetfindError(
      503,
      'redis-unavailable',
      'Redis is unreachable or out of memory. Try again in a moment.',
    );
  }
  const reference = randomUUID();
  log.error({ ...context, reference, error: describeError(error) }, 'unexpected failure');
  return new FleetfindError(500, 'internal', `The gateway failed. Its log has the cause under ${reference}.`);
}

const isConsolePage = ({ method, url }: FastifyRequest): boolean =>
  method === 'GET' && !/^\/(api|assets|mcp|metrics|\.well-known)\b/.test(url);

@Catch()
export class ErrorFilter implements ExceptionFilter {
  constructor(private readonly log: Log) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    if (reply.raw.destroyed) return;
    const { status, code, message } = toPublicError(error, this.log);
    // Once a body has begun, only a broken connection tells the client that it is not whole.
    if (reply.raw.headersSent) reply.raw.destroy();
    else if (status === 404 && isConsolePage(reply.request)) void reply.sendFile('index.html');
    else void reply.status(status).type('application/json; charset=utf-8').send({ code, message });
  }
}
