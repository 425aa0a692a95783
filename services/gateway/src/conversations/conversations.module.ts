import { Module } from '@nestjs/common';
import { ConversationStore } from './conversation-store';
import { Conversations } from './conversations';
import { ConversationsController } from './conversations.controller';

@Module({
  controllers: [ConversationsController],
  providers: [ConversationStore, Conversations],
  exports: [Conversations],
})
export class ConversationsModule {}
