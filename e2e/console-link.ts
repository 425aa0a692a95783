import { once } from 'node:events';
import { createServer, request, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

/** `down` cuts every connection; `silent` keeps them, and passes nothing on; a number is the status of every reply. */
export type LinkState = 'up' | 'down' | 'silent' | number;

/** The network between a browser and a gateway, which a test can break. */
export class Link {
  url = '';
  /** How often an event stream was asked for, whatever the answer. */
  streamRequests = 0;
  private state: LinkState = 'up';
  private readonly open = new Set<ServerResponse>();
  private readonly server = createServer((incoming, reply) => {
    if (incoming.headers.accept === 'text/event-stream') this.streamRequests++;
    // A browser repeats by itself a request that fails on a connection that it has used before.
    reply.shouldKeepAlive = false;
    if (this.state === 'down') return void reply.destroy();
    if (typeof this.state === 'number') return void reply.writeHead(this.state).end();
    const { method, headers, url } = incoming;
    const onward = request(this.gatewayUrl + url, { method, headers }, (answer) => {
      reply.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
      answer.on('data', (chunk: Buffer) => this.open.has(reply) && reply.write(chunk));
      answer.on('end', () => this.open.has(reply) && reply.end()).on('error', () => reply.destroy());
    });
    this.open.add(reply);
    reply.on('close', () => {
      this.open.delete(reply);
      onward.destroy();
    });
    incoming.pipe(onward.on('error', () => reply.destroy()));
  });

  private constructor(private readonly gatewayUrl: string) {}

  static async to(gatewayUrl: string): Promise<Link> {
    const link = new Link(gatewayUrl);
    await once(link.server.listen(0, '127.0.0.1'), 'listening');
    link.url = `http://127.0.0.1:${(link.server.address() as AddressInfo).port}`;
    return link;
  }

  set(state: LinkState): void {
    this.state = state;
    this.streamRequests = 0;
    if (state === 'silent') this.open.clear();
    else if (state !== 'up') this.server.closeAllConnections();
  }

  close(): void {
    this.server.close();
    this.server.closeAllConnections();
  }
}
