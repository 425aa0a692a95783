import { Connections, HostJobs, type WorkerPresence } from '@fleetfind/bus/gateway';
import type { Grant } from '@fleetfind/contracts';
import { Injectable } from '@nestjs/common';
import { Capacity } from '../../app/capacity';
import { Fleet } from '../../fleet/fleet';
import type { HostRecord } from '../../fleet/host-registry';
import { TurnObservers, type TurnObserver } from '../turn-observers';

/** The rest of the gateway as a running turn uses it: a request fails while Redis is away, but a turn waits. */
@Injectable()
export class TurnServices {
  constructor(
    readonly jobs: HostJobs,
    readonly capacity: Capacity,
    private readonly connections: Connections,
    private readonly fleet: Fleet,
    private readonly observers: TurnObservers,
  ) {}

  hosts(caller: Grant): Promise<HostRecord[]> {
    return this.connections.insist(() => this.fleet.records(caller));
  }

  presence(hosts: readonly { id: string }[]): Promise<WorkerPresence[][]> {
    return this.connections.insist(() => this.fleet.presence(hosts));
  }

  notify(call: (observer: TurnObserver) => Promise<void> | undefined): Promise<void> {
    return this.observers.notify((observer) => this.connections.insist(async () => call(observer)));
  }
}
