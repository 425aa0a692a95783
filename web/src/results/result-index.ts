import type { ResultEvent } from '@fleetfind/contracts';
import { arrange, type Filter, type Order, type Steps } from './arrange';
import { ResultTree, type Grouping, type Row } from './result-tree';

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
  private work?: Steps<boolean>;
  private timer?: ReturnType<typeof setTimeout>;
  private resume?: () => Steps<boolean>;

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
    const publish = (): void => this.publish({ tree, rows: tree.visibleRows(), stale: false });
    this.resume = function* () {
      const fresh = hits.slice(taken);
      const first = taken === 0;
      taken = hits.length;
      yield* arrange(tree, fresh, filter, first ? order : 'found');
      publish();
      return taken < hits.length;
    };
    this.publish({ ...this.view, stale: true });
    this.catchUp();
  }

  /** Takes in the hits and lines that have arrived since. */
  catchUp(): void {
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
      const step = this.work.next();
      if (step.done) this.work = step.value ? this.resume?.() : undefined;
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
