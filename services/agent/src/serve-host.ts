import { HostLink, type HostCredentials } from '@fleetfind/bus/agent';
import type { Engine } from '@fleetfind/search';
import { setTimeout as delay } from 'node:timers/promises';
import { Heart } from './heart';
import { JobRunner } from './job-runner';

/** How long running searches may take to finish once the agent is asked to stop. */
const DRAIN_MS = 30_000;
const LAST_WORDS_MS = 2_000;

export interface HostService {
  /** Resolves once gateways can see this process. */
  online: Promise<void>;
  /** Finishes the running searches, and leaves the queued ones to other processes. */
  drain(): Promise<void>;
  disconnect(): void;
}

/** Serves one host's queue with an engine. */
export function serveHost(
  credentials: HostCredentials,
  engine: Engine,
  { roots, concurrency, onError }: { roots: string[]; concurrency: number; onError: (error: Error) => void },
): HostService {
  const link = new HostLink(credentials, onError);
  const runner = new JobRunner(engine, concurrency);
  const heart = new Heart(link, runner, engine, roots);
  const disconnect = (): void => {
    heart.stop();
    link.close();
  };
  const goOnline = async (): Promise<void> => {
    await link.listen(heart.beatSoon);
    // The first beat brings the admin's concurrency, which must hold for the first job too.
    await heart.beat().catch(onError);
    link.takeJobs(runner);
    void heart.keepBeating(onError);
  };
  const finishJobs = async (): Promise<void> => {
    heart.draining = true;
    runner.beginDrain(DRAIN_MS);
    await Promise.all([link.stopTaking(), heart.beat().catch(onError)]);
    await runner.idle();
  };
  return {
    online: goOnline(),
    disconnect,
    drain: async () => {
      const patienceMs = link.connected ? DRAIN_MS + LAST_WORDS_MS : 0;
      await Promise.race([finishJobs().catch(onError), delay(patienceMs, undefined, { ref: false })]);
      disconnect();
    },
  };
}
