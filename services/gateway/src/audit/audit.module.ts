import { Global, Module } from '@nestjs/common';
import { TurnsModule } from '../turns/turns.module';
import { AuditReader } from './audit-reader';
import { AuditTrail } from './audit-trail';
import { AuditController } from './audit.controller';
import { TurnAudit } from './turn-audit';
import { UsageController } from './usage.controller';

@Global()
@Module({
  imports: [TurnsModule],
  controllers: [AuditController, UsageController],
  providers: [AuditReader, AuditTrail, TurnAudit],
  exports: [AuditTrail],
})
export class AuditModule {}
