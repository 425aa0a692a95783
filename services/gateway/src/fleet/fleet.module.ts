import { Module } from '@nestjs/common';
import { EnrolmentController } from './enrolment.controller';
import { Fleet } from './fleet';
import { FleetUpkeep } from './fleet-upkeep';
import { HostRegistry } from './host-registry';
import { HostsController } from './hosts.controller';
import { JoinTokens } from './join-tokens';
import { Membership } from './membership';

@Module({
  controllers: [HostsController, EnrolmentController],
  providers: [Fleet, FleetUpkeep, HostRegistry, JoinTokens, Membership],
  exports: [Fleet],
})
export class FleetModule {}
