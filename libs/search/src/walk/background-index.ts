import type { IndexStatus } from '@fleetfind/contracts';
import { isWithin } from '../paths/byte-path';
import { findStartPaths } from './start-paths';
import { beginWalk, NO_REPORT, type EngineParts } from './walk-context';
import { StartsWalk } from './walk-starts';

const SHORTEST_REST_MS = 2_000;
/** Resting this many times as long as it worked keeps the upkeep under one percent of a core. */
const REST_FACTOR = 200;

/** Fills the cache by walking every root for no name, whenever no search wants the workers. */
export class BackgroundIndex {
  private state: IndexStatus['state'] = 'building';
  private restUntil = 0;
  private isDue = false;

  constructor(private readonly parts: EngineParts) {}

  status(): IndexStatus {
    return { state: this.state, entries: this.parts.cache.entries };
  }

  async build(): Promise<void> {
    await this.walk();
    await this.parts.cache.startWatching({ signal: new AbortController().signal, turns: Infinity });
    this.parts.cache.digest();
    this.state = 'ready';
    this.parts.cache.onOutdated = (): void => this.schedule();
  }

  private schedule(): void {
    if (this.isDue) return;
    this.isDue = true;
    const refresh = async (): Promise<void> => {
      const began = performance.now();
      await this.walk();
      const ended = performance.now();
      this.restUntil = ended + REST_FACTOR * (ended - began);
      this.isDue = false;
    };
    setTimeout(() => void refresh(), Math.max(SHORTEST_REST_MS, this.restUntil - performance.now())).unref();
  }

  private async walk(): Promise<void> {
    const { cache, policy } = this.parts;
    await policy.refresh();
    cache.dropTops((top) => !policy.roots.some((root) => isWithin(top, root.realPath)));
    const full = new AbortController();
    const report = { ...NO_REPORT, scanned: (): void => (cache.isFull ? full.abort() : undefined) };
    const context = beginWalk(this.parts, { signal: full.signal, turns: Infinity }, report);
    try {
      const { starts } = await findStartPaths(context, {}, { contents: false });
      await new StartsWalk(context, starts, { types: [], localOnly: true }).batches().next();
    } catch (error) {
      if (!full.signal.aborted) throw error;
    }
  }
}
