import type { TestApi } from '@fleetfind/testkit';
import { race, type Peer } from '../harness/race';
import { EVERYTHING } from '../harness/suite';
import type { Row } from '../harness/table';
import { search } from '../harness/timed-search';
import { quote, shell } from '../harness/timed-shell';

export const RARE_NAME = '*nginx*';

/** fd, asked for what a Query without a type gives: files and links, hidden and ignored ones too, in any case. */
export const fdCommand = (filters: string, ...roots: string[]): string =>
  `fd -u -i -tf -tl ${filters} ${roots.map(quote).join(' ')}`;
export const findCommand = (filters: string, root: string): string =>
  `find ${quote(root)} \\( -type f -o -type l \\) ${filters}`;

export const fdPeer = (filters: string, roots: string[], leastRatio?: number): Peer => ({
  name: 'fd -u',
  run: shell(fdCommand(filters, ...roots)),
  leastRatio,
});

export function raceByName(
  api: TestApi,
  name: string,
  roots: string[],
  leastRatio: number,
  glob = RARE_NAME,
): Promise<Row[]> {
  return race({
    case: name,
    ours: search(api, { paths: roots, names: [glob], ...EVERYTHING }),
    peers: [fdPeer(`-g ${quote(glob)}`, roots, leastRatio)],
    runs: 9,
  });
}
