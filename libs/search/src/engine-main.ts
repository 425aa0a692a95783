import { fileURLToPath } from 'node:url';
import { isMainThread } from 'node:worker_threads';
import type { ToEngine } from './process/messages';
import { Inotify } from './sys/inotify';
import { lowerPriority } from './sys/priority';
import { WorkerPool } from './workers/worker-pool';
import { serveJobs } from './workers/worker-thread';

/** Unlike an orderly exit, this waits for no thread that is stuck in a file system, and takes ripgrep along. */
function die(): void {
  process.kill(-process.pid, 'SIGKILL');
}

async function serveAgent(): Promise<void> {
  process.title = 'fleetfind-engine';
  process.on('disconnect', die);
  process.on('uncaughtException', (error) => process.stderr.write(`${error.stack}\n`, die));
  if (!process.connected) die();
  lowerPriority();
  const inotify = Inotify.open();
  const pool = new WorkerPool(fileURLToPath(import.meta.url), inotify?.fd);
  // Loaded only now, so that worker threads start sooner and never load it.
  const { EngineServer } = await import('./process/engine-server');
  let server: InstanceType<typeof EngineServer> | undefined;
  process.on('message', (message: ToEngine) => {
    if (message.type === 'settings') server = new EngineServer(message.settings, pool, inotify);
    else server?.receive(message);
  });
}

if (isMainThread) void serveAgent();
else serveJobs();
