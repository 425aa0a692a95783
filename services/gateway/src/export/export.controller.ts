import { exportFileName, exportWriter, turnRequestSchema, type ExportFormat } from '@fleetfind/contracts';
import { Body, Controller, Get, Param, Post, Query, Res } from '@nestjs/common';
import { ApiOperation } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Readable } from 'node:stream';
import { z } from 'zod';
import { AuditTrail } from '../audit/audit-trail';
import type { Principal } from '../auth/principal';
import { Revocations } from '../auth/revocations';
import { Caller, Requires } from '../auth/route-access';
import { TurnAccess } from '../turns/turn-access';
import type { TurnRecord } from '../turns/turn-record';
import { TurnStarter } from '../turns/turn-starter';
import { exportText } from './export-text';

const format = z.enum(['csv', 'ndjson']).default('csv');
const formatSchema = z.strictObject({ format });
const exportRequestSchema = turnRequestSchema.safeExtend({ format }).meta({ id: 'ExportRequest' });

@Controller('api')
export class ExportController {
  constructor(
    private readonly starter: TurnStarter,
    private readonly turns: TurnAccess,
    private readonly revocations: Revocations,
    private readonly audit: AuditTrail,
  ) {}

  @Get('turns/:id/export')
  @Requires('viewer')
  @ApiOperation({ summary: "Streams a turn's hits and coverage as CSV or NDJSON" })
  async exportTurn(
    @Caller() caller: Principal,
    @Param('id') turnId: string,
    @Query({ schema: formatSchema }) { format }: z.infer<typeof formatSchema>,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    await this.send(caller, await this.turns.open(caller, turnId), format, reply);
  }

  @Post('export')
  @Requires('viewer')
  @ApiOperation({ summary: 'Searches without the default limits, and streams the export' })
  async searchAndExport(
    @Caller() caller: Principal,
    @Body({ schema: exportRequestSchema }) { format, ...request }: z.infer<typeof exportRequestSchema>,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    await this.send(caller, await this.starter.start(caller, { everyHit: true, ...request }), format, reply);
  }

  private async send(caller: Principal, record: TurnRecord, format: ExportFormat, reply: FastifyReply): Promise<void> {
    await this.audit.record(caller.name, 'search.export', { turnId: record.turnId, format });
    if (reply.raw.destroyed) return;
    const reading = new AbortController();
    const stopWatching = this.revocations.watch(caller, () => reply.raw.destroy());
    reply.raw.once('close', () => {
      stopWatching();
      reading.abort();
    });
    const writer = exportWriter(format);
    const pieces = exportText(this.turns.events(record, reading.signal), writer);
    const first = await pieces.next();
    // When a body fails, Fastify destroys the socket, so a cut export never ends as a whole one does.
    const body = Readable.from(pieces, { objectMode: false });
    if (!first.done) body.push(first.value);
    await reply
      .status(200)
      .type(writer.contentType)
      .header('content-disposition', `attachment; filename="${exportFileName(format, record.startedAt)}"`)
      .header('cache-control', 'no-store')
      .header('x-accel-buffering', 'no')
      .send(body);
  }
}
