import { megabytes } from '../harness/process-use';
import { race, type Runner } from '../harness/race';
import { EVERYTHING, oneHost, withFleet, type Suite } from '../harness/suite';
import { search } from '../harness/timed-search';
import { shell } from '../harness/timed-shell';
import { findCommand, RARE_NAME } from './name-race';

/** The two ends at which the cache is of no help: every file is a hit, or nothing is cached yet. */
export const bulk: Suite = (data) => {
  const tree = data.million;
  return withFleet(oneHost(tree), async function* (fleet) {
    const withMetadata = shell(findCommand(`-printf '%p %y %s %T@ %U %G %m\\n'`, tree), (lines) =>
      lines.map((line) => line.replace(/( \S+){6}$/, '')),
    );
    yield race({
      case: 'All 1,000,000 hits over HTTP',
      ours: search(fleet, EVERYTHING),
      peers: [{ name: 'find -printf', run: withMetadata, leastRatio: 1 / 3 }],
      runs: 3,
    });
    const memory = megabytes(fleet.agent('host').pid, 'Pss');
    yield [{ case: 'Agent memory (PSS), just after those', ours: memory, unit: 'MB', atMost: 200 }];

    const justStarted: Runner = async () => {
      await fleet.agent('host').kill();
      await fleet.reviveAgent('host');
      const lap = await search(fleet, { names: [RARE_NAME], ...EVERYTHING })();
      // It would go on indexing during the peer's turn.
      await fleet.agent('host').kill();
      return lap;
    };
    const peers = [{ name: 'find', run: shell(findCommand(`-iname '${RARE_NAME}'`, tree)), leastRatio: 1 }];
    yield race({ case: 'A just-started agent: rare name', ours: justStarted, peers, runs: 3 });
  });
};
