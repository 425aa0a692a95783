import type { SearchReport } from '@fleetfind/contracts';
import { namesOf } from './coverage';
import { printable } from './printable';
import type { Voice } from './voice';

const FILES_COMPARED = 5;
const VERSIONS_NAMED = 4;
const HOSTS_NAMED = 8;
const SHORT_HASH = 8;

type Versions = SearchReport['versions'][number];

const copiesOf = ({ groups }: Versions): number => groups.reduce((sum, { hosts }) => sum + hosts.length, 0);

function describeGroups({ file, groups }: Versions, voice: Voice): string {
  const { words } = voice;
  const [first = [], second] = groups.map(({ hosts }) => hosts);
  if (second) {
    const described = voice.list(groups, VERSIONS_NAMED, ({ sha256, hosts }) =>
      words.aside(
        words.version(printable(sha256.slice(0, SHORT_HASH)), words.hosts(hosts.length)),
        voice.names(hosts.toSorted(), HOSTS_NAMED),
      ),
    );
    return words.versions(printable(file), groups.length, described);
  }
  return first.length > 1
    ? words.sameVersion(printable(file), words.hosts(first.length))
    : words.onlyVersion(printable(file), voice.names(first, 1));
}

/** Files that differ come first. Only a host that searched everything can be said to lack a file. */
export function describeVersions(report: SearchReport, voice: Voice): string[] {
  const thorough = namesOf(report.hosts.filter(({ state, truncated }) => state === 'complete' && !truncated));
  const compared = report.versions
    .toSorted((a, b) => b.groups.length - a.groups.length || copiesOf(a) - copiesOf(b))
    .slice(0, FILES_COMPARED);
  const lines = compared.map((versions) => {
    const holders = new Set(versions.groups.flatMap(({ hosts }) => hosts));
    // A top N leaves out files that a host does have.
    const lacking = report.query.sort ? [] : thorough.filter((host) => !holders.has(host));
    return voice.line(
      describeGroups(versions, voice),
      lacking.length > 0 && voice.words.lacking(voice.names(lacking, HOSTS_NAMED)),
    );
  });
  const copies = compared.reduce((sum, versions) => sum + copiesOf(versions), 0);
  return copies < report.hits ? [...lines, voice.words.moreVersions] : lines;
}
