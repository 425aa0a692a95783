import { turnRequestSchema, type RunningTurn, type StartedTurn, type TurnRequest } from '@fleetfind/contracts';
import { Body, Controller, Get, Headers, HttpCode, Param, Post, Query, Res } from '@nestjs/common';
import { ApiHeader, ApiOperation, ApiProduces } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import type { Principal } from '../auth/principal';
import { Caller, Requires } from '../auth/route-access';
import { Relay } from './relay/relay';
import { TurnAccess } from './turn-access';
import { badCursor, parseCursor } from './turn-id';
import { TurnStarter } from './turn-starter';

const streamRequestSchema = z.object({ turnId: z.string().min(1).max(100) });
const CURSOR_HEADER = { name: 'last-event-id', required: false, description: 'Resumes after this event' };

@Controller('api')
export class TurnsController {
  constructor(
    private readonly starter: TurnStarter,
    private readonly access: TurnAccess,
    private readonly relay: Relay,
  ) {}

  @Post('ai-search')
  @HttpCode(200)
  @Requires('viewer')
  @ApiOperation({ summary: 'Starts a turn and streams it; with Last-Event-ID or a repeated requestId, resumes it' })
  @ApiHeader(CURSOR_HEADER)
  @ApiProduces('text/event-stream')
  async search(
    @Caller() caller: Principal,
    @Body({ schema: turnRequestSchema }) request: TurnRequest,
    @Headers('last-event-id') lastEventId: string | undefined,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    if (lastEventId) return this.relay.resume(caller, parseCursor(lastEventId), reply, 200);
    const { turnId } = await this.starter.start(caller, request);
    return this.relay.stream(caller, { turnId, after: 0 }, reply);
  }

  @Get('chat/stream')
  @Requires('viewer')
  @ApiOperation({ summary: "A turn's stream, for a native EventSource" })
  @ApiHeader(CURSOR_HEADER)
  @ApiProduces('text/event-stream')
  async stream(
    @Caller() caller: Principal,
    @Query({ schema: streamRequestSchema }) { turnId }: z.infer<typeof streamRequestSchema>,
    @Headers('last-event-id') lastEventId: string | undefined,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const cursor = lastEventId ? parseCursor(lastEventId) : { turnId, after: 0 };
    if (cursor.turnId !== turnId) throw badCursor('belongs to another turn');
    return this.relay.resume(caller, cursor, reply, 204);
  }

  @Post('turns')
  @HttpCode(202)
  @Requires('viewer')
  @ApiOperation({ summary: 'Starts a turn without streaming it' })
  async start(
    @Caller() caller: Principal,
    @Body({ schema: turnRequestSchema }) request: TurnRequest,
  ): Promise<StartedTurn> {
    const { turnId, sessionId } = await this.starter.start(caller, request);
    return { turnId, sessionId };
  }

  @Get('turns')
  @Requires('viewer')
  @ApiOperation({ summary: "The caller's running turns, or everyone's for an admin" })
  async running(@Caller() caller: Principal): Promise<{ turns: RunningTurn[] }> {
    return { turns: await this.access.running(caller) };
  }

  @Post('turns/:id/cancel')
  @HttpCode(204)
  @Requires('viewer')
  @ApiOperation({ summary: 'Stops the model and every host' })
  cancel(@Caller() caller: Principal, @Param('id') turnId: string): Promise<void> {
    return this.access.cancel(caller, turnId);
  }
}
