import { setFlagsFromString } from 'node:v8';
import { EngineServer } from './process/engine-server';
import type { ToEngine } from './process/messages';
import { Inotify } from './sys/inotify';
import { lowerPriority } from './sys/priority';
import { WorkerPool } from './workers/worker-pool';

/** Unlike an orderly exit, this waits for no thread that is stuck in a file system, and takes ripgrep along. */
function die(): void {
  process.kill(-process.pid, 'SIGKILL');
}

process.title = 'fleetfind-engine';
process.on('disconnect', die);
process.on('uncaughtException', (error) => process.stderr.write(`${error.stack}\n`, die));
if (!process.connected) die();
lowerPriority();
// Threads keep next to nothing between jobs. The flag that this process began with would override `resourceLimits`.
setFlagsFromString('--max-semi-space-size=2');
const inotify = Inotify.open();
const pool = new WorkerPool(new URL('engine-thread.js', import.meta.url), inotify?.fd);
let server: EngineServer | undefined;
process.on('message', (message: ToEngine) => {
  if (message.type === 'settings') server = new EngineServer(message.settings, pool, inotify);
  else server?.receive(message);
});
