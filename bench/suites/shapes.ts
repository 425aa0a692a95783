import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { race } from '../harness/race';
import { EVERYTHING, oneHost, withFleet, type Suite } from '../harness/suite';
import type { Row } from '../harness/table';
import { search } from '../harness/timed-search';
import { shell } from '../harness/timed-shell';
import { findCommand, raceByName, RARE_NAME } from './name-race';

function onOwnHost(name: string, roots: string[], leastRatio: number, glob?: string): AsyncGenerator<Row[], void> {
  return withFleet(oneHost(...roots), async function* (fleet) {
    yield raceByName(fleet, name, roots, leastRatio, glob);
  });
}

/** As on a host whose inotify watches have run out: every directory's times are checked for every search. */
function withoutWatches(name: string, root: string, config: string): AsyncGenerator<Row[], void> {
  writeFileSync(config, 'cache: { maxWatches: 0 }\n');
  return withFleet({ hosts: { host: { roots: [root], args: ['--config', config] } } }, async function* (fleet) {
    yield race({
      case: name,
      ours: search(fleet, { names: [RARE_NAME], ...EVERYTHING }),
      peers: [{ name: 'find', run: shell(findCommand(`-iname '${RARE_NAME}'`, root)), leastRatio: 1 }],
    });
  });
}

/** About 1,000 changes a second, none of which adds or removes a hit. */
function churn(root: string): () => void {
  let round = 0;
  const timer = setInterval(() => {
    mkdirSync(`${root}/new-${++round}`);
    for (let file = 0; file < 9; file++) writeFileSync(`${root}/new-${round}/${file}.tmp`, '');
    renameSync(`${root}/new-${round}`, `${root}/done-${round}`);
    rmSync(`${root}/done-${round - 100}`, { recursive: true, force: true });
  }, 20);
  return () => clearInterval(timer);
}

export const shapes: Suite = async function* (data) {
  yield* onOwnHost('Rare name: one directory of 500,000 files', [data.flat], 20);
  yield* onOwnHost('Rare name: 200,000 files, 200 levels deep', [data.deep], 20);
  const config = `${data.scratch('unwatched')}/agent.yaml`;
  yield* withoutWatches('Rare name: the deep tree, without watches', data.deep, config);
  yield* withoutWatches('Rare name: 1,000,000 files, without watches', data.million, config);
  yield* onOwnHost("Rare name: this machine's /usr", ['/usr'], 2, '*ssl*.h');
  const roots = [data.million, data.scratch('changing')];
  yield* withFleet(oneHost(...roots), async function* (fleet) {
    yield raceByName(fleet, 'Rare name: 1,000,000 files that keep changing', roots, 20).finally(churn(roots[1]!));
  });
};

export const growth: Suite = async function* (data) {
  yield* onOwnHost('Rare name: 100,000 files', [data.tree(100_000)], 2);
  yield* onOwnHost('Rare name: 1,000,000 other files', [data.tree(1_000_000, 1)], 20);
  yield* onOwnHost('Rare name: 3,000,000 files', [data.million, data.tree(1_000_000, 1), data.tree(1_000_000, 2)], 20);
};
