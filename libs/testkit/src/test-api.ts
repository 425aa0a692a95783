import type { Grant, HostInfo, NewToken, TurnRequest } from '@fleetfind/contracts';
import { EventStream } from './event-stream';

export interface Call {
  method?: string;
  /** Sent as JSON, and makes the default method POST. */
  body?: unknown;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

/** One gateway's HTTP API, as one token. */
export class TestApi {
  constructor(
    public url: string,
    readonly token: string,
  ) {}

  fetch(
    path: string,
    { body, method = body === undefined ? 'GET' : 'POST', headers, signal }: Call = {},
  ): Promise<Response> {
    const json = body === undefined ? {} : { 'content-type': 'application/json' };
    const all = { authorization: `Bearer ${this.token}`, ...json, ...headers } as Record<string, string>;
    return fetch(this.url + path, { method, headers: all, body: JSON.stringify(body), signal });
  }

  /** Rejects unless the status is 2xx. */
  async json<Reply>(path: string, call?: Call): Promise<Reply> {
    const text = await (await this.expectOk(path, call)).text();
    return (text ? JSON.parse(text) : undefined) as Reply;
  }

  /** Starts a turn, and reads nothing yet. */
  async open(request: TurnRequest, headers?: Call['headers']): Promise<EventStream> {
    return new EventStream(await this.expectOk('/api/ai-search', { body: request, headers }));
  }

  async attach(turnId: string, lastEventId?: string): Promise<EventStream> {
    const headers = lastEventId ? { 'last-event-id': lastEventId } : undefined;
    return new EventStream(await this.expectOk(`/api/chat/stream?turnId=${turnId}`, { headers }));
  }

  /** Runs a turn to its end. */
  async search(request: TurnRequest): Promise<EventStream> {
    return (await this.open(request)).finish();
  }

  async cancel(turnId: string): Promise<void> {
    await this.json(`/api/turns/${turnId}/cancel`, { method: 'POST' });
  }

  async host(name: string): Promise<HostInfo | undefined> {
    return (await this.json<{ hosts: HostInfo[] }>('/api/hosts')).hosts.find((host) => host.name === name);
  }

  /** The same gateway, with a new token for a user of that name. */
  async as(name: string, grant: Grant): Promise<TestApi> {
    return new TestApi(this.url, (await this.json<NewToken>('/api/tokens', { body: { name, ...grant } })).token);
  }

  private async expectOk(path: string, call?: Call): Promise<Response> {
    const response = await this.fetch(path, call);
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
    return response;
  }
}
