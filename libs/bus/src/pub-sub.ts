import { HEARTBEAT_MS } from '@fleetfind/contracts';
import type { Redis } from 'ioredis';
import { outlastOutage } from './connection';

type Listener = (message: Buffer, channel: string) => void;

interface Subscription {
  listeners: Set<Listener>;
  confirmed: Promise<unknown>;
}

/** Shares one subscriber connection. Messages are hints that an outage loses, so users also need `onReconnect`. */
export class PubSub {
  private readonly subscriptions = new Map<string, Subscription>();
  private readonly reconnectListeners = new Set<() => void>();
  private readonly closing = new AbortController();
  private readonly pinger: NodeJS.Timeout;

  /** `redis` must not resubscribe by itself: that is done here, to know when it has finished. */
  constructor(private readonly redis: Redis) {
    redis.on('messageBuffer', (channel: Buffer, message: Buffer) => this.deliver(String(channel), channel, message));
    redis.on('pmessageBuffer', (pattern: Buffer, channel: Buffer, message: Buffer) =>
      this.deliver(String(pattern), channel, message),
    );
    redis.on('ready', () => void this.resubscribe().catch(() => undefined));
    // A half-open link is only noticed while a reply is due.
    this.pinger = setInterval(() => {
      if (redis.status === 'ready') redis.ping().catch(() => undefined);
    }, HEARTBEAT_MS).unref();
  }

  subscribe(channel: string, listener: (message: string, channel: string) => void): Promise<() => void> {
    return this.subscribeToBytes(channel, (message, source) => listener(message.toString(), source));
  }

  /** A `channel` with `*` in it is a pattern. Resolves, once messages flow, to a function that unsubscribes. */
  async subscribeToBytes(channel: string, listener: Listener): Promise<() => void> {
    const subscription = this.subscriptions.get(channel) ?? { listeners: new Set(), confirmed: this.send(channel) };
    this.subscriptions.set(channel, subscription);
    subscription.listeners.add(listener);
    const unsubscribe = (): void => {
      if (!subscription.listeners.delete(listener) || subscription.listeners.size) return;
      this.subscriptions.delete(channel);
      (channel.includes('*') ? this.redis.punsubscribe(channel) : this.redis.unsubscribe(channel)).catch(
        () => undefined,
      );
    };
    await subscription.confirmed.catch((error: unknown) => {
      unsubscribe();
      throw error;
    });
    return unsubscribe;
  }

  /** Called once every subscription is back. */
  onReconnect(listener: () => void): () => void {
    this.reconnectListeners.add(listener);
    return () => this.reconnectListeners.delete(listener);
  }

  /** Another connection to the same Redis, for the caller to close. This one reports their outages. */
  duplicate(): PubSub {
    return new PubSub(this.redis.duplicate().on('error', () => undefined));
  }

  close(): void {
    clearInterval(this.pinger);
    this.closing.abort();
    this.redis.disconnect();
  }

  private send(channel: string): Promise<unknown> {
    const command = (): Promise<unknown> =>
      channel.includes('*') ? this.redis.psubscribe(channel) : this.redis.subscribe(channel);
    return outlastOutage(command, this.closing.signal);
  }

  private async resubscribe(): Promise<void> {
    await Promise.all([...this.subscriptions.keys()].map((channel) => this.send(channel)));
    for (const listener of this.reconnectListeners) listener();
  }

  private deliver(subscribedAs: string, channel: Buffer, message: Buffer): void {
    for (const listener of this.subscriptions.get(subscribedAs)?.listeners ?? []) listener(message, String(channel));
  }
}
