import type {
  DownloadTask,
  IndexStatus,
  Preview,
  PreviewTask,
  SearchBatch,
  SearchEnd,
  SearchTask,
} from '@fleetfind/contracts';

export interface EngineSettings {
  roots: string[];
  /** Globs that change the built-in list of secrets. */
  secrets?: { add?: string[]; allow?: string[] };
  /** fleetfind's own data and configuration, whose contents are always withheld. */
  privatePaths: string[];
  cache?: { maxEntries?: number; maxWatches?: number };
}

/** A batch whose JSON may be in UTF-8 already. */
export interface PackedBatch {
  type: SearchBatch['type'];
  json: string | Buffer;
}

export interface SearchObserver {
  /** The search waits for this, which keeps memory bounded. The first hit comes at once. */
  batch(batch: PackedBatch): Promise<void>;
  /** A few times a second while the count grows. */
  scanned(count: number): void;
  /** Once, with `follow`: every line written from here on will be seen. */
  following(): void;
}

export interface DownloadSink {
  /** Once, before any bytes. Exactly `size` bytes follow, or the download rejects. */
  opened(size: number): Promise<void>;
  bytes(chunk: Buffer): Promise<void>;
}

/** File tasks reject with a FleetfindError whose code is a FileRefusal. */
export interface Engine {
  /** Never rejects. Ends `timeout` when the signal's reason is a TimeoutError, else `cancelled`, within moments. */
  search(task: SearchTask, observer: SearchObserver, signal: AbortSignal): Promise<SearchEnd>;
  preview(task: PreviewTask, signal: AbortSignal): Promise<Preview>;
  download(task: DownloadTask, sink: DownloadSink, signal: AbortSignal): Promise<void>;
  /** The last known status; never waits for the engine's process. */
  status(): IndexStatus;
  close(): Promise<void>;
}
