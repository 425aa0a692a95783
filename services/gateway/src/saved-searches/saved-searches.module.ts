import { Module } from '@nestjs/common';
import { FleetModule } from '../fleet/fleet.module';
import { SavedSearches } from './saved-searches';
import { SavedSearchesController } from './saved-searches.controller';

@Module({
  imports: [FleetModule],
  controllers: [SavedSearchesController],
  providers: [SavedSearches],
  exports: [SavedSearches],
})
export class SavedSearchesModule {}
