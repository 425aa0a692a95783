import { LogReader, turnGone } from '@fleetfind/bus/gateway';
import { KEEP_ALIVE_MS } from '@fleetfind/contracts';
import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Principal } from '../../auth/principal';
import { Revocations } from '../../auth/revocations';
import { TurnAccess } from '../turn-access';
import { badCursor, type Cursor } from '../turn-id';
import { framesOf, KEEP_ALIVE_LINE } from './sse-frames';

const SSE_HEADERS = { 'Content-Type': 'text/event-stream; charset=utf-8', 'Cache-Control': 'no-cache, no-transform' };

/** Sends a turn's log as server-sent events. A first read, a resume and a replay differ only in the cursor. */
@Injectable()
export class Relay {
  constructor(
    private readonly access: TurnAccess,
    private readonly reader: LogReader,
    private readonly revocations: Revocations,
  ) {}

  /** Checks a cursor that a client sent. Past `done`, the reply is empty and has `finishedStatus`. */
  async resume(caller: Principal, cursor: Cursor, reply: FastifyReply, finishedStatus: number): Promise<void> {
    const { events, firstKept, done } = await this.access.inspect(caller, cursor.turnId);
    await this.reader.confirm(cursor.turnId, cursor);
    if (cursor.after > events) throw badCursor("is past the turn's last event");
    if (cursor.after + 1 < firstKept) throw turnGone();
    if (done && cursor.after === events) void reply.status(finishedStatus).headers(SSE_HEADERS).send();
    else await this.stream(caller, cursor, reply);
  }

  async stream(caller: Principal, { turnId, ...place }: Cursor, reply: FastifyReply): Promise<void> {
    const response = this.revocations.streamTo(caller, reply);
    response.begin(SSE_HEADERS);
    const keepAlive = setInterval(() => response.writeIfIdle(KEEP_ALIVE_LINE), KEEP_ALIVE_MS);
    try {
      for await (const entry of this.reader.follow(turnId, place, response.closed)) {
        await response.write(framesOf(turnId, entry, place.after));
        keepAlive.refresh();
      }
      response.end();
    } finally {
      clearInterval(keepAlive);
    }
  }
}
