import { planRequestSchema, saveSearchSchema, type SavedSearch } from '@fleetfind/contracts';
import { Body, Controller, Delete, Get, HttpCode, Param, Put } from '@nestjs/common';
import { ApiOperation } from '@nestjs/swagger';
import type { z } from 'zod';
import type { Principal } from '../auth/principal';
import { Caller, Requires } from '../auth/route-access';
import { SavedSearches } from './saved-searches';

const { message, timeZone } = planRequestSchema.shape;
const saveSchema = saveSearchSchema.extend({
  message: message.optional().describe('The words that gave the query, so that "today" moves on with each run'),
  timeZone,
});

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
    @Body({ schema: saveSchema }) body: z.infer<typeof saveSchema>,
  ): Promise<SavedSearch> {
    const { query, message, timeZone = new Intl.DateTimeFormat().resolvedOptions().timeZone } = body;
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
