import { TurnStore } from '@fleetfind/bus/gateway';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { Fleet } from '../fleet/fleet';
import { TurnObservers, type TurnResult } from '../turns/turn-observers';

const SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120];

/** No label holds the name of a user, host or path. */
@Injectable()
export class Metrics implements OnModuleInit {
  private readonly registry = new Registry();
  readonly contentType = this.registry.contentType;

  private readonly requests = new Counter(
    this.describe('http_requests_total', 'Requests that ended', 'method', 'route', 'status'),
  );
  private readonly openRequests = new Gauge(this.describe('http_open_requests', 'Requests and streams now open'));
  private readonly turns = new Counter(this.describe('turns_total', 'Turns that ended on this gateway', 'outcome'));
  private readonly searches = new Counter(this.describe('searches_total', 'Searches that were started', 'planner'));
  private readonly hits = new Counter(this.describe('hits_total', 'Hits of the turns that ended'));
  private readonly duration = new Histogram({
    ...this.describe('turn_duration_seconds', 'From request to done'),
    buckets: SECONDS,
  });
  private readonly firstHit = new Histogram({
    ...this.describe('first_hit_seconds', 'From request to the first hit'),
    buckets: SECONDS,
  });
  private readonly hosts = new Gauge(this.describe('hosts', 'Hosts of the whole fleet', 'state'));
  private readonly hostJobs = new Gauge(this.describe('host_jobs', 'Jobs on the whole fleet', 'state'));
  private readonly runningTurns = new Gauge(this.describe('running_turns', 'Turns that run on any gateway'));

  constructor(
    private readonly adapterHost: HttpAdapterHost,
    private readonly observers: TurnObservers,
    private readonly fleet: Fleet,
    private readonly store: TurnStore,
  ) {}

  onModuleInit(): void {
    collectDefaultMetrics({ register: this.registry });
    this.observers.add({
      searching: async (_record, { planner }) => this.searches.inc({ planner }),
      ended: async (_record, result) => this.countTurn(result),
    });
    this.adapterHost.httpAdapter.getInstance<FastifyInstance>().addHook('onRequest', (request, { raw }, done) => {
      // The route's pattern, never the URL, which would give a series for every id.
      const labels = { method: request.method, route: request.routeOptions.url ?? 'none' };
      this.openRequests.inc();
      raw.once('close', () => {
        this.openRequests.dec();
        this.requests.inc({ ...labels, status: raw.headersSent ? raw.statusCode : 'aborted' });
      });
      done();
    });
  }

  async scrape(): Promise<string> {
    const [hosts, turns] = await Promise.all([this.fleet.list({ role: 'viewer' }), this.store.running()]);
    const online = hosts.filter((host) => host.online).length;
    this.hosts.set({ state: 'online' }, online);
    this.hosts.set({ state: 'offline' }, hosts.length - online);
    for (const state of ['running', 'queued'] as const) {
      const jobs = hosts.reduce((sum, host) => sum + host[state], 0);
      this.hostJobs.set({ state }, jobs);
    }
    this.runningTurns.set(turns.length);
    return this.registry.metrics();
  }

  private countTurn({ done, durationMs, firstHitMs }: TurnResult): void {
    this.turns.inc({ outcome: done.outcome });
    this.hits.inc(done.total);
    this.duration.observe(durationMs / 1_000);
    if (firstHitMs !== undefined) this.firstHit.observe(firstHitMs / 1_000);
  }

  private describe(
    name: string,
    help: string,
    ...labelNames: string[]
  ): { name: string; help: string; labelNames: string[]; registers: Registry[] } {
    return { name: `fleetfind_${name}`, help, labelNames, registers: [this.registry] };
  }
}
