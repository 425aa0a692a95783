import { FleetfindError, hostChangeSchema, type HostChange, type HostInfo } from '@fleetfind/contracts';
import { Body, Controller, Delete, Get, HttpCode, Param, Patch } from '@nestjs/common';
import { ApiOperation } from '@nestjs/swagger';
import { isFullAdmin, type Principal } from '../auth/principal';
import { Caller, Requires } from '../auth/route-access';
import { Fleet } from './fleet';
import { Membership } from './membership';

@Controller('api/hosts')
export class HostsController {
  constructor(
    private readonly fleet: Fleet,
    private readonly membership: Membership,
  ) {}

  @Get()
  @Requires('viewer')
  @ApiOperation({ summary: 'The hosts that the caller may search' })
  async list(@Caller() caller: Principal): Promise<{ hosts: HostInfo[] }> {
    return { hosts: await this.fleet.list(caller) };
  }

  @Patch(':name')
  @Requires('limited-admin')
  @ApiOperation({ summary: "Sets a host's concurrency or replaces its labels, live" })
  async change(
    @Caller() caller: Principal,
    @Param('name') name: string,
    @Body({ schema: hostChangeSchema }) change: HostChange,
  ): Promise<HostInfo | undefined> {
    await this.fleet.record(caller, name);
    if (change.labels && !isFullAdmin(caller)) {
      throw new FleetfindError(
        403,
        'forbidden',
        'Labels decide who may search a host, so only an admin without limits changes them.',
      );
    }
    const [host] = await this.fleet.describe(caller, [await this.membership.change(caller.name, name, change)]);
    return host;
  }

  @Delete(':name')
  @HttpCode(204)
  @Requires('admin')
  @ApiOperation({ summary: 'Revokes a host and cuts its connections' })
  async revoke(@Caller() caller: Principal, @Param('name') name: string): Promise<void> {
    await this.membership.revoke(caller.name, await this.fleet.record(caller, name));
  }
}
