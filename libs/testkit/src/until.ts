import { setTimeout as delay } from 'node:timers/promises';

type Falsy = false | 0 | '' | null | undefined;

/** Polls until `probe` gives something truthy. A probe that throws is tried again, and explains the timeout. */
export async function until<Value>(
  probe: () => Value | Falsy | Promise<Value | Falsy>,
  timeoutMs = 45_000,
): Promise<Value> {
  const timedOut = new Error(`Still not so after ${timeoutMs} ms: ${probe.toString().slice(0, 300)}`);
  for (const deadline = performance.now() + timeoutMs; performance.now() < deadline; await delay(25)) {
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      timedOut.cause = error;
    }
  }
  throw timedOut;
}
