import type { TimeBar } from '@fleetfind/client';
import type { ResultEvent } from '@fleetfind/contracts';
import { createStore } from 'zustand/vanilla';
import { arrange, type Filter, type Order } from './arrange';
import { HitTimes } from './hit-times';
import { ResultTree, type Grouping, type Row } from './result-tree';
import type { Steps } from './steps';

export interface Arrangement {
  grouping: Grouping;
  order: Order;
  filter: Filter;
}

export interface ResultView {
  tree: ResultTree;
  rows: Row[];
  /** Of all the hits, whatever the filter. */
  times: TimeBar[];
  /** These are still the rows of the previous arrangement. */
  stale: boolean;
}

const SLICE_MS = 8;

/** Keeps the rows of a growing list of hits up to date, working in slices so that the page stays responsive. */
export class ResultIndex {
  readonly view = createStore<ResultView>(() => ({ tree: new ResultTree('none'), rows: [], times: [], stale: true }));
  private latest?: Arrangement & { tree: ResultTree };
  private times?: HitTimes;
  private streaming = false;
  private work?: Steps;
  /** More came in during the work. */
  private behind = false;
  private timer?: ReturnType<typeof setTimeout>;
  private resume?: () => Steps;

  constructor(private readonly timeLabel: (from: number) => string) {}

  /** Starts over. The order applies to the hits so far; later ones go at the end of their groups. */
  rearrange(hits: readonly ResultEvent[], { grouping, order, filter }: Arrangement): void {
    this.stop();
    const { latest } = this;
    const again = latest?.grouping === grouping && latest.order === order && latest.filter === filter;
    const tree = new ResultTree(grouping, again ? latest.tree.folds : undefined);
    const shown = this.view.getState().tree;
    if (!again && grouping === shown.grouping) tree.foldAll(shown.folded);
    this.latest = { grouping, order, filter, tree };
    if (this.times?.hits !== hits) this.times = new HitTimes(hits, this.timeLabel);
    const { times, view } = this;
    let taken = 0;
    this.resume = function* () {
      const fresh = hits.slice(taken);
      const first = taken === 0;
      taken = hits.length;
      yield* arrange(tree, fresh, filter, first ? order : 'found');
      view.setState({ tree, times: yield* times.count(), rows: yield* tree.listRows(), stale: false });
    };
    view.setState({ stale: true });
    this.catchUp(this.streaming);
  }

  /**
   * Takes in the hits and lines that have arrived since, and the rows that were folded or unfolded. It begins at once,
   * but while `streaming` in a task of its own, as the frame that tells of new hits has the page to draw as well.
   */
  catchUp(streaming: boolean): void {
    this.streaming = streaming;
    this.behind = this.work !== undefined;
    if (this.work) return;
    this.work = this.resume?.();
    if (streaming && this.work) this.runLater();
    else this.runSlice();
  }

  stop(): void {
    clearTimeout(this.timer);
    this.work = this.resume = undefined;
  }

  private runLater(): void {
    this.timer = setTimeout(() => this.runSlice());
  }

  private runSlice(): void {
    const deadline = performance.now() + SLICE_MS;
    while (this.work) {
      if (this.work.next().done) {
        this.work = this.behind ? this.resume?.() : undefined;
        this.behind = false;
      }
      if (this.work && performance.now() > deadline) return this.runLater();
    }
  }
}
