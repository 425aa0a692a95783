import type { Transport } from '@fleetfind/client';
import type { StreamOrder, StreamReport, StreamRequest } from './stream-protocol';

function startWorker(): Worker {
  const started = new Worker(new URL('./stream-worker.ts', import.meta.url));
  // Its script did not arrive. The next stream tries again.
  started.addEventListener('error', () => (worker = undefined), { once: true });
  return started;
}

// Started with the page: after an upgrade, the gateway no longer has this version's script.
let worker: Worker | undefined = startWorker();

async function* replay(chunks: Uint8Array[]): AsyncGenerator<Uint8Array> {
  yield* chunks;
}

/**
 * Reads a stream in a worker. fetch-event-source decodes each field of each event by itself, and Chromium keeps a weak
 * handle for every decoded string: on the page's thread, collecting a million of them is one task of well over 100 ms.
 */
export const listenInWorker: Transport['listen'] = async ({ signal, ...request }, listener) => {
  const { port1: port, port2 } = new MessageChannel();
  const order = (next: StreamOrder): void => port.postMessage(next);
  const reader = (worker ??= startWorker());
  const over = new AbortController();
  try {
    await new Promise<void>((resolve, reject) => {
      const take = async (report: StreamReport): Promise<void> => {
        if (report.kind === 'ended')
          return report.failure === undefined ? resolve() : reject(new Error(report.failure));
        if (report.kind === 'opened') await listener.opened({ ...report, body: replay(report.body) });
        else await listener.received(report.batch);
        order('next');
      };
      let taken = Promise.resolve();
      port.onmessage = ({ data }: MessageEvent<StreamReport>) => (taken = taken.then(() => take(data))).catch(reject);
      reader.addEventListener('error', () => reject(new Error('a script did not load')), { signal: over.signal });
      signal?.addEventListener('abort', () => resolve(), { signal: over.signal });
      reader.postMessage(request satisfies StreamRequest, [port2]);
    });
  } finally {
    over.abort();
    port.onmessage = null;
    order('abort');
    port.close();
  }
};
