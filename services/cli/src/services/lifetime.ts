const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** npm and the terminal both deliver the same Ctrl-C. */
const SAME_SIGNAL_MS = 1_000;
const LINGER_MS = 1_000;

export type OnExit = (cleanUp: () => Promise<void>) => void;

/** Settles at the first stop signal. A second Ctrl-C ends the process without waiting for anything. */
export function stopRequested(): Promise<void> {
  let firstAt: number | undefined;
  return new Promise((resolve) => {
    for (const signal of STOP_SIGNALS) {
      process.on(signal, () => {
        firstAt ??= performance.now();
        if (signal === 'SIGINT' && performance.now() - firstAt > SAME_SIGNAL_MS) process.exit(130);
        resolve();
      });
    }
  });
}

/** Runs a service, then every clean-up that it registered, the last first, and then lets the process end. */
export async function runService(serve: (onExit: OnExit) => Promise<void>): Promise<void> {
  const cleanUps: (() => Promise<void>)[] = [];
  const failures: unknown[] = [];
  const note = (error: unknown): void => void failures.push(error);
  await serve((cleanUp) => cleanUps.unshift(cleanUp)).catch(note);
  for (const cleanUp of cleanUps) await cleanUp().catch(note);
  // A start that failed half-way may have left a connection retrying.
  setTimeout(() => process.exit(), LINGER_MS).unref();
  if (failures.length > 0) throw failures[0];
}
