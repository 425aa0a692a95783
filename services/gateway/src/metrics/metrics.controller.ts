import { FleetfindError } from '@fleetfind/contracts';
import { Controller, Get, Res } from '@nestjs/common';
import { ApiOperation } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { isLimited, type Principal } from '../auth/principal';
import { Caller, Requires } from '../auth/route-access';
import { Metrics } from './metrics';

@Controller('metrics')
export class MetricsController {
  constructor(private readonly metrics: Metrics) {}

  @Get()
  @Requires('viewer')
  @ApiOperation({ summary: 'Prometheus metrics, for any token without limits on hosts or paths' })
  async scrape(@Caller() caller: Principal, @Res({ passthrough: true }) reply: FastifyReply): Promise<string> {
    if (isLimited(caller)) {
      throw new FleetfindError(403, 'forbidden', 'Metrics count the whole fleet. Use a token without limits.');
    }
    const text = await this.metrics.scrape();
    reply.type(this.metrics.contentType);
    return text;
  }
}
