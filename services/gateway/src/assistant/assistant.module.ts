import { warmUpRules } from '@fleetfind/intent';
import { Module, type OnModuleInit } from '@nestjs/common';
import { ConversationsModule } from '../conversations/conversations.module';
import { FleetModule } from '../fleet/fleet.module';
import { SavedSearchesModule } from '../saved-searches/saved-searches.module';
import { Assistant } from './assistant';
import { AssistantController } from './assistant.controller';
import { Interpreter } from './interpreter';
import { Models } from './models';

@Module({
  imports: [ConversationsModule, FleetModule, SavedSearchesModule],
  controllers: [AssistantController],
  providers: [Assistant, Interpreter, Models],
  exports: [Assistant],
})
export class AssistantModule implements OnModuleInit {
  onModuleInit(): void {
    warmUpRules();
  }
}
