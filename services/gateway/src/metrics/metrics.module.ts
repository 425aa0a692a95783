import { Module } from '@nestjs/common';
import { FleetModule } from '../fleet/fleet.module';
import { Metrics } from './metrics';
import { MetricsController } from './metrics.controller';

@Module({ imports: [FleetModule], controllers: [MetricsController], providers: [Metrics] })
export class MetricsModule {}
