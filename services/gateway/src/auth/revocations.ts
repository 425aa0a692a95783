import { PubSub } from '@fleetfind/bus/gateway';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { describeError, Log } from '../app/log';
import { StreamedResponse } from '../app/streamed-response';
import { PeopleStore, REVOCATION_CHANNEL } from './people-store';
import { liveCredentials, nameKey } from './person';
import type { Principal } from './principal';

/** Catches what sends no notice: a credential that expires, and a check that failed. */
const SWEEP_MS = 5_000;

interface Watcher {
  credentialId: string;
  onRevoked: () => void;
}

/** Tells long-lived work that its credential has ended. Notices only prompt a look at the store, which decides. */
@Injectable()
export class Revocations implements OnModuleInit, OnModuleDestroy {
  private readonly watchers = new Map<string, Set<Watcher>>();
  private readonly due = new Set<string>();
  private sweep?: NodeJS.Timeout;

  constructor(
    private readonly people: PeopleStore,
    private readonly pubSub: PubSub,
    private readonly log: Log,
  ) {}

  async onModuleInit(): Promise<void> {
    const checkAll = (): void => this.watchers.forEach((_, key) => this.schedule(key));
    await this.pubSub.subscribe(REVOCATION_CHANNEL, (key) => this.schedule(key));
    this.pubSub.onReconnect(checkAll);
    this.sweep = setInterval(checkAll, SWEEP_MS).unref();
  }

  onModuleDestroy(): void {
    clearInterval(this.sweep);
    this.watchers.clear();
  }

  /** Calls back at most once, and never from within this call. Gives the function that stops watching. */
  watch({ name, credentialId }: Principal, onRevoked: () => void): () => void {
    const key = nameKey(name);
    const watcher = { credentialId, onRevoked };
    this.watchers.set(key, (this.watchers.get(key) ?? new Set<Watcher>()).add(watcher));
    this.schedule(key);
    return () => void this.forget(key, watcher);
  }

  /** A response that is cut when the caller's credential ends. */
  streamTo(caller: Principal, reply: FastifyReply): StreamedResponse {
    const response = new StreamedResponse(reply);
    if (!response.closed.aborted) response.closed.addEventListener('abort', this.watch(caller, response.destroy));
    return response;
  }

  private forget(key: string, watcher: Watcher): boolean {
    const watchers = this.watchers.get(key);
    const wasWatching = watchers?.delete(watcher) ?? false;
    if (!watchers?.size) this.watchers.delete(key);
    return wasWatching;
  }

  private schedule(key: string): void {
    if (!this.watchers.has(key)) return;
    // The short wait gathers a burst of new streams into one read.
    if (!this.due.size) setTimeout(() => void this.checkDue(), 20).unref();
    this.due.add(key);
  }

  private async checkDue(): Promise<void> {
    // Watchers that come during the read may hold a credential that is newer than its reply.
    const batch = [...this.due].map((key) => ({ key, watchers: [...(this.watchers.get(key) ?? [])] }));
    this.due.clear();
    const people = await this.people.findMany(batch.map(({ key }) => key)).catch(() => []);
    people.forEach((person, index) => {
      const { key = '', watchers = [] } = batch[index] ?? {};
      const live = new Set(person && liveCredentials(person).map(({ id }) => id));
      for (const watcher of watchers) {
        if (!live.has(watcher.credentialId) && this.forget(key, watcher)) this.notify(watcher);
      }
    });
  }

  private notify({ onRevoked }: Watcher): void {
    try {
      onRevoked();
    } catch (error) {
      this.log.error({ error: describeError(error) }, 'work of a revoked credential not ended');
    }
  }
}
