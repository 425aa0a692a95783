import {
  compareFiles,
  DIFF_LIMITS,
  diffCopies,
  hostsWithout,
  hunkHeader,
  type FileComparison,
} from '@fleetfind/client';
import { messageOf, type ResultEvent } from '@fleetfind/contracts';
import { EXIT } from '../exit-codes';
import { escapeLine } from '../terminal/escape';
import { print, tell } from '../terminal/output';
import type { Report, ReportContext } from './report';

const DIFFS_AT_MOST = 50;
const NO_DIFF = {
  binary: 'binary files differ',
  'too-large': `no diff: larger than ${DIFF_LIMITS.bytes / 2 ** 20} MiB`,
  'too-different': `no diff: more than ${DIFF_LIMITS.changedLines} lines differ`,
  'same-text': 'no diff: one has just changed, and they are now the same',
};

const hostCount = (count: number): string => (count === 1 ? '1 host' : `${count} hosts`);
const placeOf = ({ host, file }: ResultEvent): string => escapeLine(`${host}:${file}`);

async function printDiff(
  usual: ResultEvent,
  odd: ResultEvent,
  { client, look }: ReportContext,
): Promise<number | void> {
  const diff = await diffCopies(client, usual, odd).catch((error: unknown) => {
    tell(`fleetfind: no diff for ${placeOf(odd)}. ${messageOf(error)}`, 'red');
  });
  if (!diff) return EXIT.partial;
  const lines = [look.show(`--- ${placeOf(usual)}`, 'bold'), look.show(`+++ ${placeOf(odd)}`, 'bold')];
  if (diff.kind !== 'text') lines.push(look.show(NO_DIFF[diff.kind], 'dim'));
  for (const hunk of diff.kind === 'text' ? diff.hunks : []) {
    lines.push(look.show(hunkHeader(hunk), 'cyan'));
    for (const line of hunk.lines)
      lines.push(look.show(line, line[0] === '+' ? 'green' : line[0] === '-' ? 'red' : undefined));
  }
  await print(`${lines.join('\n')}\n`);
}

function headline({ versions, holders, hasMajority }: FileComparison): string {
  if (versions.length === 1) return holders === 1 ? 'on 1 host' : `the same on ${hostCount(holders)}`;
  return `${versions.length} versions${hasMajority ? '' : ', none of them the most common'}`;
}

export const reportComparison: Report = async (search, context) => {
  const { look, flags } = context;
  let [diffs, uneven, failed] = [0, false, false];
  for (const comparison of compareFiles(search)) {
    const { lacking, unknown } = hostsWithout(search, comparison);
    const [usual, ...others] = comparison.versions;
    const row = (label: string, hosts: string[]): string =>
      hosts.length ? `  ${label.padEnd(12)}  ${hostCount(hosts.length)}: ${hosts.join(', ')}\n` : '';
    const versions = comparison.versions.map(({ sha256, copies }) =>
      row(
        escapeLine(sha256.slice(0, 12)),
        copies.map(({ host }) => host),
      ),
    );
    const title = `${look.show(escapeLine(comparison.file), 'magenta')}: ${headline(comparison)}\n`;
    await print(title + (others.length ? versions.join('') : '') + row('missing', lacking) + row('not known', unknown));
    uneven ||= others.length > 0 || lacking.length > 0;
    for (const odd of others) {
      if (!usual || flags.diff === false || ++diffs > DIFFS_AT_MOST) continue;
      if (await printDiff(usual.copies[0], odd.copies[0], context)) failed = true;
    }
  }
  if (diffs > DIFFS_AT_MOST)
    tell(`Only ${DIFFS_AT_MOST} of ${diffs} diffs are shown. Compare fewer files for the rest.`);
  if (failed) return EXIT.partial;
  if (uneven && flags.exitCode) return EXIT.none;
};
