import type { Row } from './table';

/** One timed run. `answer` is worked out afterwards, off the clock. */
export interface Lap {
  ms: number;
  answer(): string[];
}

export type Runner = () => Promise<Lap>;

export interface Peer {
  name: string;
  run: Runner;
  leastRatio?: number;
  /** For a peer so slow that repeating it would only lengthen the benchmark. */
  once?: boolean;
  /** Its answer is known to differ, and `name` says why. */
  unchecked?: boolean;
}

export interface Race {
  case: string;
  ours: Runner;
  peers: Peer[];
  /** Throws unless both gave the same answer. Default: the same lines, in any order, and at least one. */
  check?: (ours: string[], theirs: string[]) => void;
  runs?: number;
}

export function percentile(values: number[], fraction: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * fraction))] ?? NaN;
}

export const median = (values: number[]): number => percentile(values, 0.5);

export function expectSameLines(ours: string[], theirs: string[]): void {
  const [mine, other] = [ours.toSorted(), theirs.toSorted()];
  const at = mine.findIndex((line, index) => line !== other[index]);
  if (!other.length) throw new Error('Nothing was found, so nothing was compared.');
  if (at >= 0 || mine.length !== other.length) {
    throw new Error(
      `The answers differ: ${mine.length} lines against ${other.length}, first "${mine[at]}" against "${other.at(at)}".`,
    );
  }
}

type Times = Map<Peer | 'ours', number[]>;

/** Apart from the timed rounds, during which this process would otherwise keep collecting around the answers. */
async function checkAnswers({ case: name, ours, peers, check = expectSameLines }: Race): Promise<Times> {
  const answer = (await ours()).answer();
  const times: Times = new Map([['ours', []]]);
  for (const peer of peers) {
    const lap = await peer.run();
    times.set(peer, peer.once ? [lap.ms] : []);
    try {
      if (!peer.unchecked) check(answer, lap.answer());
    } catch (cause) {
      throw new Error(`${name}, against ${peer.name}`, { cause });
    }
  }
  return times;
}

/** A first round warms everything and checks the answers. Then the runners take turns, so that noise hits all alike. */
export async function race(spec: Race): Promise<Row[]> {
  const { case: name, ours, peers, runs = 5 } = spec;
  const times = await checkAnswers(spec);
  for (let round = 0; round < runs; round++) {
    times.get('ours')!.push((await ours()).ms);
    for (const peer of peers) if (!peer.once) times.get(peer)!.push((await peer.run()).ms);
  }
  const row = { case: name, ours: median(times.get('ours')!), unit: 'ms' };
  return peers.map((peer) => ({
    ...row,
    peer: { name: peer.name, value: median(times.get(peer)!) },
    leastRatio: peer.leastRatio,
  }));
}
