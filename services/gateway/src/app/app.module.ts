import { Module } from '@nestjs/common';
import { AssistantModule } from '../assistant/assistant.module';
import { AuditModule } from '../audit/audit.module';
import { AuthModule } from '../auth/auth.module';
import { ConversationsModule } from '../conversations/conversations.module';
import { ExportModule } from '../export/export.module';
import { FilesModule } from '../files/files.module';
import { FleetModule } from '../fleet/fleet.module';
import { McpModule } from '../mcp/mcp.module';
import { MetricsModule } from '../metrics/metrics.module';
import { SavedSearchesModule } from '../saved-searches/saved-searches.module';
import { TurnsModule } from '../turns/turns.module';
import { HealthController } from './health.controller';
import { ApiDescription, OpenApiController } from './openapi.controller';

@Module({
  imports: [
    AuthModule,
    AuditModule,
    MetricsModule,
    FleetModule,
    TurnsModule,
    AssistantModule,
    ConversationsModule,
    FilesModule,
    McpModule,
    SavedSearchesModule,
    ExportModule,
  ],
  controllers: [HealthController, OpenApiController],
  providers: [ApiDescription],
})
export class AppModule {}
