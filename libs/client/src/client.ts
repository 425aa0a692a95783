import type {
  Conversation,
  ExportFormat,
  FileRequest,
  HostChange,
  HostInfo,
  JoinToken,
  JoinTokenRequest,
  Me,
  PlanRequest,
  PlanResponse,
  Preview,
  PreviewRequest,
  Query,
  ResultEvent,
  RunningTurn,
  SavedSearch,
  StartedTurn,
  TurnRequest,
} from '@fleetfind/contracts';
import { asNetworkError, errorOf, notAGateway } from './api-error';
import { readText, type HttpReply, type HttpRequest, type Transport } from './transport';
import {
  ABANDON_AFTER_SECONDS,
  TurnStream,
  type StreamTiming,
  type TurnListener,
  type TurnSource,
} from './turn-stream';

export interface ClientOptions {
  transport: Transport;
  /** Absent: the page's own origin. */
  url?: string;
  /** Absent: the console's cookie. */
  token?: string;
  timing?: StreamTiming;
}

type PreviewPage = FileRequest & Partial<PreviewRequest>;

const segment = encodeURIComponent;

/** Leaves out what is undefined. */
export function withQuery(path: string, parameters: Record<string, string | number | undefined>): string {
  const given = Object.entries(parameters).flatMap(([key, value]) => (value === undefined ? [] : [[key, `${value}`]]));
  return given.length ? `${path}?${new URLSearchParams(given).toString()}` : path;
}

export function fileOf({ host, file, fileBytes }: Pick<ResultEvent, 'host' | 'file' | 'fileBytes'>): FileRequest {
  return { host, path: file, pathBytes: fileBytes };
}

export const downloadPath = ({ host, path, pathBytes }: FileRequest): string =>
  withQuery('/api/files', { host, path, pathBytes });

export const exportPath = (turnId: string, format: ExportFormat): string =>
  withQuery(`/api/turns/${segment(turnId)}/export`, { format });

/** The gateway's API. Every failure is a FleetfindError. */
export class FleetfindClient {
  constructor(private readonly options: ClientOptions) {}

  urlOf(path: string): string {
    return (this.options.url ?? '').replace(/\/+$/, '') + path;
  }

  /** For a body that is not JSON, or is too large to hold. */
  async open(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<HttpReply> {
    const reply = await this.options.transport.send({ ...this.prepare(method, path, body), signal }).catch(failed);
    if (reply.status >= 300) throw await errorOf(reply);
    return reply;
  }

  /** Any route that speaks JSON. An empty reply gives undefined. */
  async request<Reply = void>(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<Reply> {
    const reply = await this.open(method, path, body, signal);
    const text = await readText(reply).catch(failed);
    if (text && !reply.contentType.includes('json')) throw notAGateway(reply);
    return (text ? JSON.parse(text) : undefined) as Reply;
  }

  /** Nothing is sent before `read()`. */
  stream(source: TurnSource, listener: TurnListener): TurnStream {
    const { transport, timing } = this.options;
    const route = { transport, timing, prepare: this.prepare.bind(this), cancel: this.cancel.bind(this) };
    return new TurnStream(route, source, listener);
  }

  startTurn(request: TurnRequest): Promise<StartedTurn> {
    return this.request('POST', '/api/turns', { abandonAfterSeconds: ABANDON_AFTER_SECONDS, ...request });
  }

  cancel(turnId: string): Promise<void> {
    return this.request('POST', `/api/turns/${segment(turnId)}/cancel`);
  }

  /** For a client that writes an export itself, from the stream, so that it can resume. */
  recordExport(turnId: string, format: ExportFormat): Promise<void> {
    return this.request('POST', `/api/turns/${segment(turnId)}/exported`, { format });
  }

  runningTurns(): Promise<RunningTurn[]> {
    return this.list('/api/turns', 'turns');
  }

  plan(request: PlanRequest): Promise<PlanResponse> {
    return this.request('POST', '/api/plan', request);
  }

  me(): Promise<Me> {
    return this.request('GET', '/api/me');
  }

  hosts(): Promise<HostInfo[]> {
    return this.list('/api/hosts', 'hosts');
  }

  changeHost(name: string, change: HostChange): Promise<void> {
    return this.request('PATCH', `/api/hosts/${segment(name)}`, change);
  }

  revokeHost(name: string): Promise<void> {
    return this.request('DELETE', `/api/hosts/${segment(name)}`);
  }

  createJoinToken(request: JoinTokenRequest = {}): Promise<JoinToken> {
    return this.request('POST', '/api/join-tokens', request);
  }

  conversation(sessionId: string): Promise<Conversation> {
    return this.request('GET', `/api/conversations/${segment(sessionId)}`);
  }

  savedSearches(): Promise<SavedSearch[]> {
    return this.list('/api/saved-searches', 'savedSearches');
  }

  /** With the words that gave the query, a day such as "today" moves on with each run. */
  saveSearch(name: string, query: Query, words?: Pick<PlanRequest, 'message' | 'timeZone'>): Promise<SavedSearch> {
    return this.request('PUT', `/api/saved-searches/${segment(name)}`, { query, ...words });
  }

  removeSavedSearch(name: string): Promise<void> {
    return this.request('DELETE', `/api/saved-searches/${segment(name)}`);
  }

  preview(page: PreviewPage, signal?: AbortSignal): Promise<Preview> {
    return this.request('GET', withQuery('/api/files/preview', page), undefined, signal);
  }

  download(file: FileRequest, signal?: AbortSignal): Promise<HttpReply> {
    return this.open('GET', downloadPath(file), undefined, signal);
  }

  /** For a reply of the form `{[key]: Item[]}`. */
  async list<Item, Key extends string = string>(path: string, key: Key): Promise<Item[]> {
    return (await this.request<Record<Key, Item[]>>('GET', path))[key];
  }

  private prepare(method: string, path: string, body?: unknown): HttpRequest {
    const headers: Record<string, string> = {};
    if (this.options.token) headers.authorization = `Bearer ${this.options.token}`;
    if (body !== undefined) headers['content-type'] = 'application/json';
    return { method, url: this.urlOf(path), headers, body: body === undefined ? undefined : JSON.stringify(body) };
  }
}

function failed(error: unknown): never {
  throw asNetworkError(error);
}
