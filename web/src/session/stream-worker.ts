import { browserTransport } from '@fleetfind/client';
import { messageOf } from '@fleetfind/contracts';
import type { StreamOrder, StreamReport, StreamRequest } from './stream-protocol';

/**
 * How many reports may wait for the page: enough for both threads to work at once. While the page draws, the worker
 * then rests instead of competing for the processor, and the backlog stays with the gateway.
 */
const AHEAD = 2;

// All that fetch-event-source needs of a page.
Object.assign(globalThis, { window: globalThis, document: new EventTarget() });

async function relay(request: StreamRequest, port: MessagePort): Promise<void> {
  const connection = new AbortController();
  let unanswered = 0;
  let answered = (): void => {};
  port.onmessage = ({ data }: MessageEvent<StreamOrder>) => {
    if (data === 'abort') connection.abort();
    unanswered--;
    answered();
  };
  const report = async (message: StreamReport): Promise<void> => {
    port.postMessage(message);
    if (++unanswered >= AHEAD) await new Promise<void>((resolve) => (answered = resolve));
  };
  let failure: string | undefined;
  try {
    await browserTransport.listen(
      { ...request, signal: connection.signal },
      {
        async opened({ status, contentType, body }) {
          const refusal: Uint8Array[] = [];
          if (status >= 400) for await (const chunk of body) refusal.push(chunk);
          await report({ kind: 'opened', status, contentType, body: refusal });
        },
        received: (batch) => report({ kind: 'received', batch }),
      },
    );
  } catch (error) {
    failure = messageOf(error);
  }
  port.postMessage({ kind: 'ended', failure } satisfies StreamReport);
  port.close();
}

addEventListener('message', ({ data, ports: [port] }: MessageEvent<StreamRequest>) => port && void relay(data, port));
