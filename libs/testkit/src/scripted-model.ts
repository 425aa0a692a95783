import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setImmediate as nextTick } from 'node:timers/promises';
import { fails, type ModelRequest, type ScriptedReply } from './scripted-model-replies';

/** An OpenAI-compatible server on loopback that gives the replies it was handed, in order. */
export class ScriptedModel {
  readonly requests: ModelRequest[] = [];
  /** Replies that are still being sent. */
  openReplies = 0;
  /** Sends every byte by itself, so that each frame and character is split at every position. */
  splitsBytes = false;
  /** What GET /props gives, as llama.cpp does. */
  properties?: object;
  private replies: ScriptedReply[] = [];
  private readonly server = createServer((request, response) => void this.serve(request, response));

  get baseUrl(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/v1`;
  }

  /** For a gateway. The first model is the default. */
  env(models = 'scripted'): Record<string, string> {
    return { FLEETFIND_MODEL: models, OPENAI_BASE_URL: this.baseUrl, OPENAI_API_KEY: 'scripted-model-key' };
  }

  /** Starts a new script, and forgets earlier requests. */
  play(...replies: ScriptedReply[]): void {
    this.replies = replies;
    this.requests.length = 0;
  }

  async start(): Promise<this> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    return this;
  }

  async stop(): Promise<void> {
    const closed = once(this.server.close(), 'close');
    this.server.closeAllConnections();
    await closed;
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.url?.startsWith('/props?') && this.properties)
      return void response.end(JSON.stringify(this.properties));
    if (request.url !== '/v1/chat/completions') return void response.writeHead(404).end();
    this.requests.push((await json(request)) as ModelRequest);
    const {
      parts,
      status = 200,
      headers,
      ending,
    } = this.replies.shift() ?? fails(400, 'The script has no more replies');
    this.openReplies++;
    response.once('close', () => this.openReplies--);
    response.writeHead(status, { 'content-type': 'text/event-stream', ...headers });
    for (const part of parts) {
      if (typeof part === 'string') await this.send(response, Buffer.from(part));
      else await part();
    }
    if (ending === 'destroy') response.destroy();
    else if (!ending) response.end();
  }

  private async send(response: ServerResponse, bytes: Buffer): Promise<void> {
    const step = this.splitsBytes ? 1 : bytes.length;
    for (let at = 0; at < bytes.length && !response.destroyed; at += step) {
      await new Promise((resolve) => response.write(bytes.subarray(at, at + step), resolve));
      // Lets a client in this process read before the next write.
      await nextTick();
    }
  }
}

export function startScriptedModel(): Promise<ScriptedModel> {
  return new ScriptedModel().start();
}
