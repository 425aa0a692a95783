import { saveSearchSchema, type SavedSearch, type SaveSearch } from '@fleetfind/contracts';
import { Body, Controller, Delete, Get, HttpCode, Param, Put } from '@nestjs/common';
import { ApiOperation } from '@nestjs/swagger';
import { GATEWAY_ZONE } from '../app/gateway-zone';
import type { Principal } from '../auth/principal';
import { Caller, Requires } from '../auth/route-access';
import { SavedSearches } from './saved-searches';

@Controller('api/saved-searches')
export class SavedSearchesController {
  constructor(private readonly savedSearches: SavedSearches) {}

  @Get()
  @Requires('viewer')
  @ApiOperation({ summary: "Lists the caller's saved searches" })
  async list(@Caller() caller: Principal): Promise<{ savedSearches: SavedSearch[] }> {
    return { savedSearches: await this.savedSearches.list(caller) };
  }

  @Put(':name')
  @Requires('viewer')
  @ApiOperation({ summary: 'Saves a query under a name, replacing one of that name' })
  save(
    @Caller() caller: Principal,
    @Param('name') name: string,
    @Body({ schema: saveSearchSchema }) body: SaveSearch,
  ): Promise<SavedSearch> {
    const { query, message, timeZone = GATEWAY_ZONE } = body;
    return this.savedSearches.save(caller, name, query, message ? { message, timeZone } : undefined);
  }

  @Delete(':name')
  @HttpCode(204)
  @Requires('viewer')
  @ApiOperation({ summary: 'Removes a saved search' })
  remove(@Caller() caller: Principal, @Param('name') name: string): Promise<void> {
    return this.savedSearches.remove(caller, name);
  }
}
