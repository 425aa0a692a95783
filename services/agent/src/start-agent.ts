import { DEFAULTS } from '@fleetfind/contracts';
import { startEngine } from '@fleetfind/search';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { pino } from 'pino';
import { rootsOf, type AgentSettings } from './agent-settings';
import { confirmEnrolment, credentialsOf, enrol, isShutOut } from './enrolment';
import { serveHost } from './serve-host';

const REPEAT_WARNING_MS = 10_000;

export interface RunningAgent {
  name: string;
  /** Resolves after `close`. Rejects if the host is revoked or disabled. */
  stopped: Promise<void>;
  close(): Promise<void>;
}

/** Resolves once the host is online; until then it keeps trying to reach Redis. */
export async function startAgent(settings: AgentSettings): Promise<RunningAgent> {
  const roots = rootsOf(settings);
  const identity = await enrol(settings);
  const { name } = identity.enrolled;
  const log = pino({ level: settings.logLevel ?? 'info' }).child({ host: name });
  const privatePaths = [settings.dataDir, ...(settings.privatePaths ?? [])].map((path) => resolve(path));
  const engineEntry = fileURLToPath(new URL('engine.js', import.meta.url));
  const engine = startEngine(engineEntry, { roots, privatePaths, secrets: settings.secrets, cache: settings.cache });

  let settle: { resolve: () => void; reject: (error: unknown) => void };
  const stopped = new Promise<void>((resolve, reject) => (settle = { resolve, reject }));
  const lastAt = { warning: -Infinity, enquiry: -Infinity };
  const isDue = (what: keyof typeof lastAt): boolean =>
    performance.now() - lastAt[what] > REPEAT_WARNING_MS && Boolean((lastAt[what] = performance.now()));

  const onError = (error: Error): void => {
    if (isDue('warning')) log.warn(`Redis: ${error.message}`);
    // A restarted Redis has forgotten this host's user too, so only a gateway can say whether it was revoked.
    if (!error.message.includes('WRONGPASS') || !isDue('enquiry')) return;
    confirmEnrolment(identity).catch(async (refusal: unknown) => {
      if (!isShutOut(refusal)) return;
      settle.reject(refusal);
      service.disconnect();
      await engine.close();
    });
  };
  const concurrency = settings.concurrency ?? DEFAULTS.concurrency;
  const service = serveHost(credentialsOf(identity, settings), engine, { roots, concurrency, onError });
  await Promise.race([service.online, stopped]);
  log.info({ roots }, 'online');

  const close = async (): Promise<void> => {
    await service.drain();
    await engine.close();
    settle.resolve();
  };
  return { name, stopped, close };
}
