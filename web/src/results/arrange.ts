import { byText } from '@fleetfind/client';
import { sortRank, type ResultEvent, type Sort } from '@fleetfind/contracts';
import { baseNameOf, directoryOf, type Grouping, type ResultTree } from './result-tree';
import { STEP, type Steps } from './steps';

/** `found` is the order of arrival. */
export type Order = 'found' | 'name' | Sort;

export interface Filter {
  /** Words that must each be in the host, the path, the owner or a matching line. */
  text: string;
  host?: string;
  /** Modification times, in epoch milliseconds; `to` is exclusive. */
  time?: { from: number; to: number };
}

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

/** The numbers below `count`, in order. Array.sort would hold the page, and merging new arrays would fill the heap. */
function* sortInSteps(count: number, compare: (a: number, b: number) => number): Steps<Uint32Array> {
  let [from, to] = [new Uint32Array(count), new Uint32Array(count)];
  for (let at = 0; at < count; at++) from[at] = at;
  for (let width = 1; width < count; width *= 2) {
    for (let start = 0; start < count; start += 2 * width) {
      const [middle, end] = [Math.min(start + width, count), Math.min(start + 2 * width, count)];
      for (let at = start, left = start, right = middle; at < end; at++) {
        const leftFirst = right === end || (left < middle && compare(from[left]!, from[right]!) <= 0);
        to[at] = from[leftFirst ? left++ : right++]!;
        if (at % STEP === 0) yield;
      }
    }
    [from, to] = [to, from];
  }
  return from;
}

const byName = new Intl.Collator('en', { numeric: true }).compare;

function* sortHits(hits: ResultEvent[], order: Exclude<Order, 'found'>, grouping: Grouping): Steps<Uint32Array> {
  const hosts = new Set<string>();
  const ranks = new Float64Array(hits.length);
  const [directories, names]: [string[], string[]] = [[], []];
  for (let at = 0; at < hits.length; at++) {
    const { host, file, size, modified } = hits[at]!;
    hosts.add(host);
    if (order !== 'name') ranks[at] = sortRank(order, size, Date.parse(modified));
    // Neighbours mostly share a directory, and one string is both smaller and quicker to compare.
    const directory = directoryOf(file);
    directories.push(directory === directories[at - 1] ? directories[at - 1]! : directory);
    names.push(baseNameOf(file));
    if (at % STEP === 0) yield;
  }
  const places = new Map([...hosts].sort(byName).map((host, place) => [host, place]));
  const byHost = (a: number, b: number): number => places.get(hits[a]!.host)! - places.get(hits[b]!.host)!;
  return yield* sortInSteps(
    hits.length,
    (a, b) =>
      ranks[a]! - ranks[b]! ||
      (grouping === 'host' && byHost(a, b)) ||
      byText(directories[a]!, directories[b]!) ||
      byName(names[a]!, names[b]!) ||
      byHost(a, b),
  );
}

/** Adds those of `hits` that pass the filter to the tree. A group's place is that of its first hit in the order. */
export function* arrange(tree: ResultTree, hits: ResultEvent[], filter: Filter, order: Order): Steps {
  const passes = testOf(filter);
  const passed: ResultEvent[] = [];
  for (let at = 0; at < hits.length; at++) {
    if (passes(hits[at]!)) passed.push(hits[at]!);
    if (at % STEP === 0) yield;
  }
  const sorted = order === 'found' ? undefined : yield* sortHits(passed, order, tree.grouping);
  for (let at = 0; at < passed.length; at++) {
    tree.add(passed[sorted?.[at] ?? at]!);
    if (at % STEP === 0) yield;
  }
}
