import { renameConversationSchema, type Conversation, type ConversationSummary } from '@fleetfind/contracts';
import { Body, Controller, Delete, Get, HttpCode, Param, Patch } from '@nestjs/common';
import { ApiOperation } from '@nestjs/swagger';
import type { Principal } from '../auth/principal';
import { Caller, Requires } from '../auth/route-access';
import { Conversations } from './conversations';

@Controller('api/conversations')
export class ConversationsController {
  constructor(private readonly conversations: Conversations) {}

  @Get()
  @Requires('viewer')
  @ApiOperation({ summary: "Lists the caller's conversations, newest first" })
  async list(@Caller() caller: Principal): Promise<{ conversations: ConversationSummary[] }> {
    return { conversations: await this.conversations.list(caller) };
  }

  @Get(':sessionId')
  @Requires('viewer')
  @ApiOperation({ summary: 'Gives a conversation with its turns' })
  open(@Caller() caller: Principal, @Param('sessionId') sessionId: string): Promise<Conversation> {
    return this.conversations.open(caller, sessionId);
  }

  @Patch(':sessionId')
  @Requires('viewer')
  @ApiOperation({ summary: 'Renames a conversation' })
  rename(
    @Caller() caller: Principal,
    @Param('sessionId') sessionId: string,
    @Body({ schema: renameConversationSchema }) body: { title: string },
  ): Promise<ConversationSummary> {
    return this.conversations.rename(caller, sessionId, body.title);
  }

  @Delete(':sessionId')
  @HttpCode(204)
  @Requires('viewer')
  @ApiOperation({ summary: 'Deletes a conversation and the event logs of its turns, stopping any that runs' })
  remove(@Caller() caller: Principal, @Param('sessionId') sessionId: string): Promise<void> {
    return this.conversations.remove(caller, sessionId);
  }
}
