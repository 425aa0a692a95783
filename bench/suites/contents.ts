import type { Content } from '@fleetfind/contracts';
import { LOGS_BEGIN, RARE_LINE, RARE_SETTING } from '../data/texts';
import { race, type Peer, type Runner } from '../harness/race';
import { EVERYTHING, oneHost, withFleet, type Suite } from '../harness/suite';
import { matchesOf, search } from '../harness/timed-search';
import { quote, shell } from '../harness/timed-shell';

const grepPeer = (name: string, flags: string, pattern: string, root: string, more: Partial<Peer> = {}): Peer => ({
  name,
  run: shell(`${name} -i -n ${flags} ${quote(pattern)} ${quote(root)}`),
  ...more,
});

export const contents: Suite = ({ plainLogs, gzippedLogs, smallFiles }) =>
  withFleet(oneHost(plainLogs, gzippedLogs, smallFiles), async function* (fleet) {
    const grep = (root: string, content: Content): Runner =>
      search(fleet, { paths: [root], content, ...EVERYTHING }, matchesOf);
    yield race({
      case: 'Content: 2 GB of plain logs',
      ours: grep(plainLogs, { pattern: RARE_LINE }),
      peers: [
        grepPeer('rg', '-uu -F', RARE_LINE, plainLogs, { leastRatio: 1 / 1.2 }),
        grepPeer('ugrep', '-r -F', RARE_LINE, plainLogs),
        grepPeer('grep', '-r -F', RARE_LINE, plainLogs, { once: true }),
      ],
      // An agent runs for weeks, and its first few searches also compile its code.
      runs: 15,
    });
    const regex = 'error .* took=7\\d\\dms';
    yield race({
      case: 'Content: a regex in the same logs',
      ours: grep(plainLogs, { pattern: regex, regex: true }),
      peers: [grepPeer('rg', '-uu', regex, plainLogs, { leastRatio: 1 / 1.2 })],
    });
    const chinese = '库存/备份/1234';
    yield race({
      case: 'Content: Chinese text in the same logs',
      ours: grep(plainLogs, { pattern: chinese }),
      peers: [grepPeer('rg', '-uu -F', chinese, plainLogs)],
    });
    const [since = '', until = ''] = [1, 2].map((days) => new Date(LOGS_BEGIN + days * 86_400_000).toISOString());
    yield race({
      case: 'Content: one day of the same logs',
      ours: grep(plainLogs, { pattern: RARE_LINE, since, until }),
      peers: [
        {
          name: 'rg, grep for the date',
          run: shell(`rg -uu -i -n -F ${quote(RARE_LINE)} ${quote(plainLogs)} | grep -F :${since.slice(0, 11)}`),
        },
      ],
    });
    yield race({
      case: 'Content: 512 MB of logs, gzipped',
      ours: grep(gzippedLogs, { pattern: RARE_LINE }),
      peers: [
        grepPeer('ugrep -z', '-r -F', RARE_LINE, gzippedLogs, { leastRatio: 1 }),
        grepPeer('rg -z', '-uu -F', RARE_LINE, gzippedLogs),
      ],
    });
    yield race({
      case: 'Content: 20,000 small files',
      ours: grep(smallFiles, { pattern: RARE_SETTING }),
      peers: [grepPeer('rg', '-uu -F', RARE_SETTING, smallFiles, { leastRatio: 1 / 2 })],
      runs: 9,
    });
    yield race({
      case: 'SHA-256 of 20,000 small files',
      ours: search(fleet, { paths: [smallFiles], hash: true, ...EVERYTHING }, (event) =>
        event.type === 'result' ? [`${event.sha256}  ${event.file}`] : [],
      ),
      peers: [{ name: 'fd -u -X sha256sum', run: shell(`fd -u -tf . ${quote(smallFiles)} -X sha256sum`) }],
    });
  });
