import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';

interface Pipe {
  client: Socket;
  redis: Socket;
  /** Passes nothing on, not even that the other end has closed. */
  dead: boolean;
  losesReply: boolean;
}

const REQUESTS_KEPT = 4_000_000;

/** The network between one service and Redis, which a test can slow, watch and break. */
export class RedisLink {
  /** The latest that the service has sent. */
  requests = '';
  /** Refuses new connections. */
  down = false;
  private trap?: { pattern: RegExp; skip: number; sprung: () => void };
  private readonly pipes = new Set<Pipe>();
  private readonly server = createServer({ noDelay: true }, (client) => this.accept(client));

  private constructor(
    private readonly redisUrl: string,
    private readonly bytesPerMs: number,
  ) {}

  static async to(redisUrl: string, bytesPerMs = Infinity): Promise<RedisLink> {
    const link = new RedisLink(redisUrl, bytesPerMs);
    await once(link.server.listen(0, '127.0.0.1'), 'listening');
    return link;
  }

  get url(): string {
    return Object.assign(new URL(this.redisUrl), { port: (this.server.address() as AddressInfo).port }).href;
  }

  cut(): void {
    for (const pipe of this.pipes) this.drop(pipe);
  }

  /** Every connection that is open now goes silent, and neither end is told. New ones work. */
  halfOpen(): void {
    for (const pipe of this.pipes) pipe.dead = true;
  }

  /** As the kernel's keep-alive does in the end. */
  reapHalfOpen(): void {
    for (const pipe of this.pipes) if (pipe.dead) this.drop(pipe);
  }

  /** Lets a request that matches reach Redis, after `skip` others, and cuts its connection in place of the reply. */
  loseReplyTo(pattern: RegExp, skip: number): Promise<void> {
    return new Promise((sprung) => (this.trap = { pattern, skip, sprung }));
  }

  close(): void {
    this.server.close();
    this.cut();
  }

  private accept(client: Socket): void {
    if (this.down) return void client.destroy();
    const redis = connect({ port: Number(new URL(this.redisUrl).port), host: '127.0.0.1', noDelay: true });
    const pipe = { client, redis, dead: false, losesReply: false };
    this.pipes.add(pipe);
    for (const socket of [client, redis])
      socket.on('error', () => undefined).on('close', () => pipe.dead || this.drop(pipe));
    client.on('data', (bytes: Buffer) => void this.forward(pipe, bytes));
    redis.on('data', (bytes: Buffer) => (pipe.losesReply ? this.drop(pipe) : pipe.dead || client.write(bytes)));
  }

  private async forward(pipe: Pipe, bytes: Buffer): Promise<void> {
    if (pipe.dead) return;
    const text = bytes.toString('latin1');
    if (this.requests.length > 2 * REQUESTS_KEPT) this.requests = this.requests.slice(-REQUESTS_KEPT);
    this.requests += text;
    if (this.trap?.pattern.test(text) && this.trap.skip-- === 0) {
      pipe.losesReply = true;
      this.trap.sprung();
      this.trap = undefined;
    }
    pipe.redis.write(bytes);
    if (bytes.length < 4 * this.bytesPerMs) return;
    pipe.client.pause();
    await delay(bytes.length / this.bytesPerMs);
    pipe.client.resume();
  }

  private drop(pipe: Pipe): void {
    this.pipes.delete(pipe);
    pipe.client.destroy();
    pipe.redis.destroy();
  }
}
