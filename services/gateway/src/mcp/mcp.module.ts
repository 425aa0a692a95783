import { Module } from '@nestjs/common';
import { FilesModule } from '../files/files.module';
import { FleetModule } from '../fleet/fleet.module';
import { TurnsModule } from '../turns/turns.module';
import { FleetTools } from './fleet-tools';
import { McpServers } from './mcp-servers';
import { McpController } from './mcp.controller';

@Module({
  imports: [FilesModule, FleetModule, TurnsModule],
  controllers: [McpController],
  providers: [FleetTools, McpServers],
})
export class McpModule {}
