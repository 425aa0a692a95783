import { fetchEventSource } from '@microsoft/fetch-event-source';
import { FrameBatcher } from './frame-batch';
import type { HttpReply, Transport } from './transport';

const SLICE_BYTES = 64 * 1024;

async function* chunksOf({ body }: Response): AsyncGenerator<Uint8Array> {
  // Safari's streams are not iterable.
  const reader = body?.getReader();
  if (!reader) return;
  for (let read = await reader.read(); !read.done; read = await reader.read()) yield read.value;
}

function replyOf(response: Response): HttpReply {
  return { status: response.status, contentType: response.headers.get('content-type') ?? '', body: chunksOf(response) };
}

/** Feeds the parser in slices, so that a backlog never makes one large batch, and reports each once it is parsed. */
async function* paced(response: Response, parsed: () => Promise<void>): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunksOf(response)) {
    for (let start = 0; start < chunk.length; start += SLICE_BYTES) {
      yield chunk.subarray(start, start + SLICE_BYTES);
      await parsed();
    }
  }
}

function onDemand(chunks: AsyncGenerator<Uint8Array>): ReadableStream<Uint8Array> {
  const pull = async (controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
    const next = await chunks.next();
    if (next.done) controller.close();
    else controller.enqueue(next.value);
  };
  return new ReadableStream({ pull }, { highWaterMark: 0 });
}

export const browserTransport: Transport = {
  send: async ({ url, ...init }) => replyOf(await fetch(url, init)),

  listen({ url, ...init }, listener) {
    const frames = new FrameBatcher();
    return fetchEventSource(url, {
      ...init,
      openWhenHidden: true,
      async fetch(input, options) {
        // Without no-store, a browser holds a second tab's request until the first tab's stream has ended.
        const response = await fetch(input, { ...options, cache: 'no-store' });
        await listener.opened(replyOf(response));
        return new Response(onDemand(paced(response, () => listener.received(frames.take()))));
      },
      onopen: () => Promise.resolve(),
      onmessage: frames.add,
      // Only throwing stops the library's own retries, whose cursor runs ahead of what was delivered.
      onerror(error) {
        throw error;
      },
    });
  },
};
