import type { ResultEvent } from '@fleetfind/contracts';
import { arrange, type Filter, type Order } from './arrange';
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
  /** These are still the rows of the previous arrangement. */
  stale: boolean;
}

const SLICE_MS = 12;

/** Keeps the rows of a growing list of hits up to date, working in slices so that the page stays responsive. */
export class ResultIndex {
  private view: ResultView = { tree: new ResultTree('none'), rows: [], stale: true };
  private readonly listeners = new Set<() => void>();
  private work?: Steps;
  /** More came in during the work. */
  private behind = false;
  private timer?: ReturnType<typeof setTimeout>;
  private resume?: () => Steps;

  readonly snapshot = (): ResultView => this.view;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** Starts over. The order applies to the hits so far; later ones go at the end of their groups. */
  rearrange(hits: readonly ResultEvent[], { grouping, order, filter }: Arrangement): void {
    this.stop();
    const tree = new ResultTree(grouping);
    if (grouping === this.view.tree.grouping) tree.foldAll(this.view.tree.folded);
    let taken = 0;
    const publish = (rows: Row[]): void => this.publish({ tree, rows, stale: false });
    this.resume = function* () {
      const fresh = hits.slice(taken);
      const first = taken === 0;
      taken = hits.length;
      yield* arrange(tree, fresh, filter, first ? order : 'found');
      publish(first ? yield* tree.listRows() : tree.visibleRows());
    };
    this.publish({ ...this.view, stale: true });
    this.catchUp();
  }

  /** Takes in the hits and lines that have arrived since. */
  catchUp(): void {
    this.behind = this.work !== undefined;
    if (this.work) return;
    this.work = this.resume?.();
    this.runSlice();
  }

  /** After rows were folded or unfolded. */
  refresh(): void {
    this.publish({ ...this.view, rows: this.view.tree.visibleRows() });
  }

  stop(): void {
    clearTimeout(this.timer);
    this.work = this.resume = undefined;
  }

  private runSlice(): void {
    const deadline = performance.now() + SLICE_MS;
    while (this.work) {
      if (this.work.next().done) {
        this.work = this.behind ? this.resume?.() : undefined;
        this.behind = false;
      }
      if (this.work && performance.now() > deadline) {
        this.timer = setTimeout(() => this.runSlice());
        return;
      }
    }
  }

  private publish(view: ResultView): void {
    this.view = view;
    for (const listener of this.listeners) listener();
  }
}
