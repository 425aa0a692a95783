import { Module } from '@nestjs/common';
import { AssistantModule } from '../assistant/assistant.module';
import { FleetModule } from '../fleet/fleet.module';
import { Coordinator } from './coordinator/coordinator';
import { TurnServices } from './coordinator/turn-services';
import { Relay } from './relay/relay';
import { TurnAccess } from './turn-access';
import { TurnStarter } from './turn-starter';
import { TurnUpkeep } from './turn-upkeep';
import { TurnsController } from './turns.controller';

@Module({
  imports: [AssistantModule, FleetModule],
  controllers: [TurnsController],
  providers: [Coordinator, Relay, TurnAccess, TurnServices, TurnStarter, TurnUpkeep],
  exports: [TurnAccess, TurnStarter],
})
export class TurnsModule {}
