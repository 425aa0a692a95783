import { Connections, HostJobs, HostUsers, LogReader, PubSub, TurnQueue, TurnStore } from '@fleetfind/bus/gateway';
import { Module, type DynamicModule } from '@nestjs/common';
import { Redis } from 'ioredis';
import { TurnObservers } from '../turns/turn-observers';
import { Capacity } from './capacity';
import { GatewaySettings } from './gateway-settings';
import { Log, throttledWarning } from './log';

/** What every module may inject. */
@Module({})
export class InfrastructureModule {
  static using(settings: GatewaySettings, log: Log, connections: Connections): DynamicModule {
    const providers = [
      { provide: GatewaySettings, useValue: settings },
      { provide: Log, useValue: log },
      { provide: Connections, useValue: connections },
      { provide: Redis, useValue: connections.prompt },
      { provide: PubSub, useValue: connections.pubSub },
      { provide: HostJobs, useValue: new HostJobs(connections) },
      { provide: HostUsers, useValue: new HostUsers(connections.prompt) },
      { provide: TurnStore, useValue: new TurnStore(connections) },
      { provide: LogReader, useValue: new LogReader(connections) },
      { provide: TurnQueue, useValue: new TurnQueue(connections, throttledWarning(log, 'turn queue')) },
      Capacity,
      TurnObservers,
    ];
    return { module: InfrastructureModule, global: true, providers, exports: providers };
  }
}
