import { Wakeup, type HostLink } from '@fleetfind/bus/agent';
import { HEARTBEAT_MS, PROTOCOL_VERSION, VERSION, type Heartbeat } from '@fleetfind/contracts';
import type { Engine } from '@fleetfind/search';
import { existsSync, readFileSync } from 'node:fs';
import { hostname, loadavg } from 'node:os';
import { ABILITIES, type JobRunner } from './job-runner';

const LOOK_MS = 1_000;
const BOOT_ID = '/proc/sys/kernel/random/boot_id';

/** Tells the gateways what this process is doing: soon after that changes, and at least every HEARTBEAT_MS. */
export class Heart {
  draining = false;
  private readonly machine = {
    hostname: hostname(),
    bootId: existsSync(BOOT_ID) ? readFileSync(BOOT_ID, 'utf8').trim() : '',
  };
  private readonly wakeup = new Wakeup();
  private readonly stopping = new AbortController();
  private last = { news: '', at: -Infinity };

  constructor(
    private readonly link: HostLink,
    private readonly runner: JobRunner,
    private readonly engine: Engine,
    private readonly roots: string[],
  ) {}

  readonly beatSoon = (): void => {
    this.last.at = -Infinity;
    this.wakeup.wake();
  };

  async beat(): Promise<void> {
    this.last = { news: this.news(), at: performance.now() };
    const concurrency = await this.link.beat(this.heartbeat());
    if (concurrency) this.runner.concurrency = concurrency;
  }

  async keepBeating(onError: (error: Error) => void): Promise<void> {
    const { signal } = this.stopping;
    for (await this.wakeup.wait(LOOK_MS, signal); !signal.aborted; await this.wakeup.wait(LOOK_MS, signal)) {
      if (this.news() === this.last.news && performance.now() - this.last.at < HEARTBEAT_MS) continue;
      await this.beat().catch((error: Error) => {
        this.last.at = -Infinity;
        onError(error);
      });
    }
  }

  stop(): void {
    this.stopping.abort();
  }

  private news(): string {
    return `${this.runner.searches} ${this.runner.concurrency} ${this.engine.status().state} ${this.draining}`;
  }

  private heartbeat(): Heartbeat {
    return {
      v: PROTOCOL_VERSION,
      worker: this.link.worker,
      version: VERSION,
      abilities: ABILITIES,
      roots: this.roots,
      machine: { ...this.machine, address: this.link.localAddress },
      concurrency: this.runner.concurrency,
      running: this.runner.searches,
      load: loadavg()[0] ?? 0,
      index: this.engine.status(),
      draining: this.draining,
    };
  }
}
