import { fetchEventSource } from '@microsoft/fetch-event-source';
import type { Frame, HttpReply, Transport } from './transport';

const SLICE_BYTES = 64 * 1024;
const BUSY_MS = 8;

async function* chunksOf({ body }: Response): AsyncGenerator<Uint8Array> {
  // Safari's streams are not iterable.
  const reader = body?.getReader();
  if (!reader) return;
  for (let read = await reader.read(); !read.done; read = await reader.read()) yield read.value;
}

function replyOf(response: Response): HttpReply {
  return { status: response.status, contentType: response.headers.get('content-type') ?? '', body: chunksOf(response) };
}

/** A message, because a hidden tab's timers run once a second at best. */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

/** Feeds the parser in slices, so that a backlog never holds the page, and reports each one once it is parsed. */
async function* paced(response: Response, parsed: () => Promise<void>): AsyncGenerator<Uint8Array> {
  let restedAt = performance.now();
  for await (const chunk of chunksOf(response)) {
    for (let start = 0; start < chunk.length; start += SLICE_BYTES) {
      yield chunk.subarray(start, start + SLICE_BYTES);
      await parsed();
      if (performance.now() - restedAt < BUSY_MS) continue;
      await nextTask();
      restedAt = performance.now();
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
    const frames: Frame[] = [];
    return fetchEventSource(url, {
      ...init,
      openWhenHidden: true,
      async fetch(input, options) {
        // Without no-store, a browser holds a second tab's request until the first tab's stream has ended.
        const response = await fetch(input, { ...options, cache: 'no-store' });
        await listener.opened(replyOf(response));
        return new Response(onDemand(paced(response, () => listener.received(frames.splice(0)))));
      },
      onopen: () => Promise.resolve(),
      onmessage: (frame) => frames.push(frame),
      // Only throwing stops the library's own retries, whose cursor runs ahead of what was delivered.
      onerror(error) {
        throw error;
      },
    });
  },
};
