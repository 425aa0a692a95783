import { setTimeout as delay } from 'node:timers/promises';

/** Runs `chore` now and then `intervalMs` after each run ends, until the function that it gives is called. */
export function repeat(chore: () => Promise<void>, intervalMs: number, onError: (error: unknown) => void): () => void {
  const stopping = new AbortController();
  const { signal } = stopping;
  void (async () => {
    while (!signal.aborted) {
      await chore().catch((error: unknown) => signal.aborted || onError(error));
      await delay(intervalMs, undefined, { signal }).catch(() => undefined);
    }
  })();
  return () => stopping.abort();
}
