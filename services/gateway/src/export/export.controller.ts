import {
  exportFileName,
  exportFormatSchema,
  exportWriter,
  turnRequestSchema,
  type ExportFormat,
} from '@fleetfind/contracts';
import { Body, Controller, Get, HttpCode, Param, Post, Query, Res } from '@nestjs/common';
import { ApiOperation } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { AuditTrail } from '../audit/audit-trail';
import type { Principal } from '../auth/principal';
import { Revocations } from '../auth/revocations';
import { Caller, Requires } from '../auth/route-access';
import { TurnAccess } from '../turns/turn-access';
import type { TurnRecord } from '../turns/turn-record';
import { TurnStarter } from '../turns/turn-starter';
import { exportText } from './export-text';

const format = exportFormatSchema.default('csv');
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

  @Post('turns/:id/exported')
  @HttpCode(204)
  @Requires('viewer')
  @ApiOperation({ summary: "Audits an export that a client writes itself from the turn's stream" })
  async exported(
    @Caller() caller: Principal,
    @Param('id') turnId: string,
    @Body({ schema: formatSchema }) { format }: z.infer<typeof formatSchema>,
  ): Promise<void> {
    await this.record(caller, await this.turns.open(caller, turnId), format);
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

  private record(caller: Principal, { turnId }: TurnRecord, format: ExportFormat): Promise<void> {
    return this.audit.record(caller.name, 'search.export', { turnId, format });
  }

  private async send(caller: Principal, record: TurnRecord, format: ExportFormat, reply: FastifyReply): Promise<void> {
    await this.record(caller, record, format);
    const response = this.revocations.streamTo(caller, reply);
    const writer = exportWriter(format);
    let begun = false;
    for await (const text of exportText(this.turns.events(record, response.closed), writer)) {
      if (!begun) {
        response.begin({
          'Content-Type': writer.contentType,
          'Content-Disposition': `attachment; filename="${exportFileName(format, record.startedAt)}"`,
          'Cache-Control': 'no-store',
        });
      }
      begun = true;
      await response.write(text);
    }
    response.end();
  }
}
