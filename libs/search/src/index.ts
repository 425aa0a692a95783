import { resolve } from 'node:path';
import type { Engine, EngineSettings } from './engine-api';
import { EngineClient } from './process/engine-client';

export type { DownloadSink, Engine, EngineSettings, SearchObserver } from './engine-api';

/** Starts the engine in a child process. `entry` is the path of the built engine.js. */
export function startEngine(entry: string, settings: EngineSettings): Engine {
  return new EngineClient(resolve(entry), settings);
}
