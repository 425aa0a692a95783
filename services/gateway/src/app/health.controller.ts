import { VERSION } from '@fleetfind/contracts';
import { Controller, Get } from '@nestjs/common';
import { ApiOperation } from '@nestjs/swagger';
import { Redis } from 'ioredis';
import { Requires } from '../auth/route-access';

@Controller()
export class HealthController {
  constructor(private readonly redis: Redis) {}

  @Get('api/health')
  @Requires('public')
  @ApiOperation({ summary: '200 when able to serve, else 503' })
  async health(): Promise<{ status: 'ok'; version: string }> {
    // Changes nothing, yet is refused by a Redis that is full or read-only, as a search would be.
    await this.redis.set('ff:health', '', 'XX');
    return { status: 'ok', version: VERSION };
  }
}
