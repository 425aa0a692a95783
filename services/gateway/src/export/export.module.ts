import { Module } from '@nestjs/common';
import { TurnsModule } from '../turns/turns.module';
import { ExportController } from './export.controller';

@Module({ imports: [TurnsModule], controllers: [ExportController] })
export class ExportModule {}
