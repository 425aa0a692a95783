import {
  interactionSchema,
  usageRequestSchema,
  type Interaction,
  type Usage,
  type UsageRequest,
} from '@fleetfind/contracts';
import { Body, Controller, Get, HttpCode, Post, Query } from '@nestjs/common';
import { ApiOperation } from '@nestjs/swagger';
import type { Principal } from '../auth/principal';
import { Caller, Requires } from '../auth/route-access';
import { TurnAccess } from '../turns/turn-access';
import { AuditReader } from './audit-reader';
import { AuditTrail } from './audit-trail';
import { UsageReport } from './usage-report';

@Controller('api/usage')
export class UsageController {
  constructor(
    private readonly trail: AuditTrail,
    private readonly reader: AuditReader,
    private readonly turns: TurnAccess,
  ) {}

  @Get()
  @Requires('admin')
  @ApiOperation({ summary: 'Gives usage figures by day' })
  async usage(@Query({ schema: usageRequestSchema }) { days, timeZone }: UsageRequest): Promise<Usage> {
    const report = new UsageReport(days, timeZone, Date.now());
    for await (const entry of this.reader.read({ category: 'usage', since: `${days + 1}d` })) report.add(entry);
    const keptSince = await this.reader.keptSince('usage');
    return { ...report.result(), ...(report.includes(keptSince) && { keptSince: new Date(keptSince).toISOString() }) };
  }

  @Post('interactions')
  @HttpCode(204)
  @Requires('viewer')
  @ApiOperation({ summary: 'Notes that the caller opened or copied a hit of one of their turns' })
  async interact(@Caller() caller: Principal, @Body({ schema: interactionSchema }) body: Interaction): Promise<void> {
    const { turnId, host, file, action } = body;
    await this.turns.open(caller, turnId);
    await this.trail.record(caller.name, `hit.${action}`, { host, file, turnId });
  }
}
