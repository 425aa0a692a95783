import { Module } from '@nestjs/common';
import { SavedSearches } from './saved-searches';
import { SavedSearchesController } from './saved-searches.controller';

@Module({ controllers: [SavedSearchesController], providers: [SavedSearches], exports: [SavedSearches] })
export class SavedSearchesModule {}
