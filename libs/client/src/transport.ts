import type { FrameBatch } from './frame-batch';

export interface HttpRequest {
  method: string;
  url: string;
  headers: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
}

export interface HttpReply {
  status: number;
  contentType: string;
  /** Throws if the connection is cut before the body's end. */
  body: AsyncIterable<Uint8Array>;
}

export interface FrameListener {
  /** Throws to turn the reply down. */
  opened(reply: HttpReply): Promise<void>;
  /** Called after each piece of the body with the frames that it completed, if any. Reading waits for it. */
  received(batch: FrameBatch): Promise<void>;
}

/** What differs between a browser and Node. A transport never retries. */
export interface Transport {
  send(request: HttpRequest): Promise<HttpReply>;
  /** Reads one connection's server-sent events, until it ends or is aborted. */
  listen(request: HttpRequest, listener: FrameListener): Promise<void>;
}

export async function readText({ body }: HttpReply, encoding = 'utf-8'): Promise<string> {
  const decoder = new TextDecoder(encoding, { ignoreBOM: true });
  let text = '';
  for await (const chunk of body) text += decoder.decode(chunk, { stream: true });
  return text + decoder.decode();
}
