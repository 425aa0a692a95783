import {
  auditExportSchema,
  auditRequestSchema,
  CSV_CONTENT_TYPE,
  csvHeader,
  csvRow,
  NDJSON_CONTENT_TYPE,
  type AuditEntry,
  type AuditExport,
  type AuditPage,
  type AuditRequest,
} from '@fleetfind/contracts';
import { Controller, Get, Query, Res } from '@nestjs/common';
import { ApiOperation } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { Principal } from '../auth/principal';
import { Revocations } from '../auth/revocations';
import { Caller, Requires } from '../auth/route-access';
import { AuditReader } from './audit-reader';
import { AuditTrail } from './audit-trail';

const CHUNK_LENGTH = 64 * 1024;

const FORMATS = {
  csv: {
    type: CSV_CONTENT_TYPE,
    header: csvHeader(['time', 'category', 'actor', 'action', 'details']),
    row: ({ time, category, actor, action, details }: AuditEntry): string =>
      csvRow([time, category, actor, action, JSON.stringify(details)]),
  },
  ndjson: {
    type: NDJSON_CONTENT_TYPE,
    header: '',
    row: (entry: AuditEntry): string => `${JSON.stringify(entry)}\n`,
  },
};

@Controller('api/audit')
export class AuditController {
  constructor(
    private readonly trail: AuditTrail,
    private readonly reader: AuditReader,
    private readonly revocations: Revocations,
  ) {}

  @Get()
  @Requires('admin')
  @ApiOperation({ summary: 'Reads a page of the audit trail, newest first' })
  page(@Query({ schema: auditRequestSchema }) request: AuditRequest): Promise<AuditPage> {
    return this.reader.page(request);
  }

  @Get('export')
  @Requires('admin')
  @ApiOperation({ summary: 'Exports the audit trail as CSV or NDJSON, newest first' })
  async export(
    @Caller() caller: Principal,
    @Query({ schema: auditExportSchema }) request: AuditExport,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const { format, ...filter } = request;
    await this.trail.record(caller.name, 'audit.export', request);
    const response = this.revocations.streamTo(caller, reply);
    response.begin({
      'Content-Type': FORMATS[format].type,
      'Content-Disposition': `attachment; filename="fleetfind-audit.${format}"`,
    });
    for await (const chunk of chunks(this.reader.read(filter), FORMATS[format])) await response.write(chunk);
    response.end();
  }
}

async function* chunks(entries: AsyncIterable<AuditEntry>, format: typeof FORMATS.csv): AsyncGenerator<string> {
  let chunk = format.header;
  for await (const entry of entries) {
    chunk += format.row(entry);
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}
