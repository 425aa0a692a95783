import { sortRank, type ResultEvent, type Sort } from '@fleetfind/contracts';
import { baseNameOf, directoryOf, type Grouping, type ResultTree } from './result-tree';

/** `found` is the order of arrival. */
export type Order = 'found' | 'name' | Sort;

export interface Filter {
  /** Words that must each be in the host, the path, the owner or a matching line. */
  text: string;
  host?: string;
  /** Modification times, in epoch milliseconds; `to` is exclusive. */
  time?: { from: number; to: number };
}

/** Work that can be paused at each `yield`, which comes every millisecond or so. */
export type Steps<Result = void> = Generator<void, Result>;

const STEP = 2_048;

function testOf({ text, host, time }: Filter): (hit: ResultEvent) => boolean {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  return (hit) => {
    if (host !== undefined && hit.host !== host) return false;
    if (time) {
      const modified = Date.parse(hit.modified);
      if (modified < time.from || modified >= time.to) return false;
    }
    if (!words.length) return true;
    const described = `${hit.host}:${hit.file} ${hit.owner}`.toLowerCase();
    return words.every(
      (word) => described.includes(word) || hit.matches?.some((match) => match.text.toLowerCase().includes(word)),
    );
  };
}

function* merge<Item>(left: Item[], right: Item[], compare: (a: Item, b: Item) => number): Steps<Item[]> {
  const merged: Item[] = [];
  let [l, r] = [0, 0];
  while (l < left.length && r < right.length) {
    merged.push((compare(left[l] as Item, right[r] as Item) <= 0 ? left[l++] : right[r++]) as Item);
    if (merged.length % STEP === 0) yield;
  }
  return merged.concat(left.slice(l), right.slice(r));
}

/** Array.sort would hold the page for as long as it takes. */
function* sortInSteps<Item>(items: Item[], compare: (a: Item, b: Item) => number): Steps<Item[]> {
  if (items.length <= STEP) {
    yield;
    return items.sort(compare);
  }
  const half = items.length >> 1;
  const left = yield* sortInSteps(items.slice(0, half), compare);
  return yield* merge(left, yield* sortInSteps(items.slice(half), compare), compare);
}

const byName = new Intl.Collator('en', { numeric: true }).compare;

function* sortHits(hits: ResultEvent[], order: Exclude<Order, 'found'>, grouping: Grouping): Steps<ResultEvent[]> {
  const hosts = new Set<string>();
  const keyed: { hit: ResultEvent; rank: number; directory: string; name: string }[] = [];
  for (const hit of hits) {
    hosts.add(hit.host);
    const rank = order === 'name' ? 0 : sortRank(order, hit.size, Date.parse(hit.modified));
    if (keyed.push({ hit, rank, directory: directoryOf(hit.file), name: baseNameOf(hit.file) }) % STEP === 0) yield;
  }
  const places = new Map([...hosts].sort(byName).map((host, place) => [host, place]));
  const byHost = (a: ResultEvent, b: ResultEvent): number =>
    a.host === b.host ? 0 : (places.get(a.host) ?? 0) - (places.get(b.host) ?? 0);
  const byText = (a: string, b: string): number => (a === b ? 0 : a < b ? -1 : 1);
  const sorted = yield* sortInSteps(
    keyed,
    (a, b) =>
      a.rank - b.rank ||
      (grouping === 'host' && byHost(a.hit, b.hit)) ||
      byText(a.directory, b.directory) ||
      byName(a.name, b.name) ||
      byHost(a.hit, b.hit),
  );
  return sorted.map(({ hit }) => hit);
}

/** Adds those of `hits` that pass the filter to the tree. A group's place is that of its first hit in the order. */
export function* arrange(tree: ResultTree, hits: ResultEvent[], filter: Filter, order: Order): Steps {
  const passes = testOf(filter);
  let passed: ResultEvent[] = [];
  for (let at = 0; at < hits.length; at += STEP) {
    passed.push(...hits.slice(at, at + STEP).filter(passes));
    yield;
  }
  if (order !== 'found') passed = yield* sortHits(passed, order, tree.grouping);
  for (let at = 0; at < passed.length; at += STEP) {
    for (const hit of passed.slice(at, at + STEP)) tree.add(hit);
    yield;
  }
}
