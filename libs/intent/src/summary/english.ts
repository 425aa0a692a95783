import { formatCount } from './figures';
import type { Subject, Wording } from './wording';

const NOUNS: Record<Subject, [one: string, many: string]> = {
  file: ['file', 'files'],
  directory: ['directory', 'directories'],
  symlink: ['link', 'links'],
  any: ['entry', 'entries'],
};
const UNITS = { s: 'second', m: 'minute', h: 'hour', d: 'day', w: 'week' };
const PERM_MATCHES = { exact: 'mode', all: 'all the mode bits of', any: 'any mode bit of' };

const counted = (count: number, one: string, many = `${one}s`): string =>
  `${formatCount(count)} ${count === 1 ? one : many}`;

export const english: Wording = {
  space: ' ',
  list: (items, leftOut) => items.join(', ') + (leftOut ? ` and ${formatCount(leftOut)} more` : ''),
  quote: (text) => `"${text}"`,
  aside: (text, note) => `${text} (${note})`,
  age: (amount, unit) => `${amount} ${UNITS[unit]}${amount === 1 ? '' : 's'}`,
  ago: (age) => `${age} ago`,
  things: (count, subject) => counted(count, ...NOUNS[subject]),
  lines: (count) => counted(count, 'matching line'),
  hosts: (count) => counted(count, 'host'),
  someHosts: (count, of) => `${formatCount(count)} of ${counted(of, 'host')}`,

  heading: (number, criteria) => `Search ${number}: ${criteria}`,
  found: (things, hosts) => `Found ${things} on ${hosts}.`,
  foundLines: (lines, things, hosts) => `Found ${things} with ${lines} on ${hosts}.`,
  counted: (lines, things, hosts, exact) => `Counted ${exact ? '' : 'at least '}${lines} in ${things} on ${hosts}.`,
  foundWithout: (things, hosts) => `Found ${things} with no such line on ${hosts}.`,
  ranked: (sort, things, hosts) => `Listed the ${sort} ${things}, on ${hosts}.`,
  first: (sort, file) => `The ${sort} is ${file}.`,
  byHost: (hosts) => `By host: ${hosts}.`,
  byDirectory: (directories) => `Top directories: ${directories}.`,
  allIn: (directory) => `In ${directory}.`,
  followed: (lines, things, hosts) => `Following has ended: ${lines} came from ${things} on ${hosts}.`,
  followedNothing: 'Following has ended: no new matching line came from the files that were watched.',
  usage: (bytes, things) => `${bytes} in ${things}`,
  usageInAll: (usage, hosts) => `${usage} on ${hosts}.`,
  largestDirectories: (rows) => `The largest directories: ${rows}.`,
  sameVersion: (file, hosts) => `${file} is identical on ${hosts}.`,
  onlyVersion: (file, host) => `${file} was read only on ${host}.`,
  versions: (file, count, groups) => `${file} has ${formatCount(count)} versions: ${groups}.`,
  version: (sha256, hosts) => `${sha256} on ${hosts}`,
  lacking: (hosts) => `No such hit on ${hosts}.`,
  moreVersions: 'The other files are not compared here; see their hashes in the results.',
  saved: (name) => `Saved this search as ${name}.`,

  noMatch: 'No matches.',
  noMatchWithGaps: 'Nothing matched in the part that was searched; there may be matches in the part that was not.',
  nothingSearched: 'No host completed this search, so it is unknown whether anything matches.',
  lookedFor: (criteria) => `Looked for: ${criteria}.`,
  widen: (suggestion) => `To widen the search, ${suggestion}.`,
  widenings: {
    case: 'ignore case',
    'log-time': 'drop the time window on log lines',
    time: 'drop the time limit',
    size: 'drop the size limit',
    depth: 'include all subdirectories',
    attributes: 'drop the conditions on owner, group and mode',
    exclude: 'leave nothing out',
    paths: 'search every root',
    hosts: 'search every host',
    names: 'allow any file name',
    shorter: 'try a shorter part of the name or text',
  },
  widenAge: (age) => `try the last ${age}`,
  widenName: (glob) => `try the name ${glob}`,

  searched: (paths, hosts) => `Searched ${paths} on ${hosts}.`,
  cutHits: (hosts) => `A limit cut the results on ${hosts}, so there are more. Say "show more", or narrow the search.`,
  cutLines: (maxLines) => `Some files have more matching lines than the ${formatCount(maxLines)} shown for each.`,
  cut: 'A limit cut the results, so there are more. Say "show more", or narrow the search.',
  incomplete: (covered, of) =>
    `Coverage is incomplete: ${formatCount(covered)} of ${counted(of, 'host')} searched in full.`,
  states: {
    partial: 'searched only in part',
    timeout: 'timed out before the end',
    refused: 'refused the search',
    offline: 'offline, not searched',
    cancelled: 'cancelled before the end',
    failed: 'failed',
  },
  gap: (hosts, state, reasons) => `- ${hosts}: ${state}${reasons && ` (${reasons})`}`,
  skips: {
    unreadable: 'Could not be read',
    secret: 'Contents withheld as secret',
    'outside-roots': 'Outside the allowed roots',
    mount: 'On a mount that is not searched',
    corrupt: 'Damaged, or could not be decompressed',
    'too-large': 'Too large to search',
    'no-timestamps': 'No readable timestamps',
    missing: 'No such path',
    link: 'Links whose contents were not read',
  },
  skipped: (why, count, hosts, samples) =>
    `- ${why}: ${counted(count, 'path')} on ${hosts}${samples && `: ${samples}`}`,
  error: (message) => `Error: ${message}`,

  criteria: {
    subject: (subject) => NOUNS[subject][1],
    hosts: (selectors) => `on ${selectors}`,
    paths: (paths) => `in ${paths}`,
    names: (globs) => `named ${globs}`,
    exclude: (globs) => `leaving out ${globs}`,
    modifiedAfter: (time) => `modified since ${time}`,
    modifiedBefore: (time) => `last modified before ${time}`,
    changedAfter: (time) => `status changed since ${time}`,
    minSize: (size) => `at least ${size}`,
    maxSize: (size) => `at most ${size}`,
    empty: (empty) => (empty ? 'empty' : 'not empty'),
    owner: (name) => `owned by ${name}`,
    group: (name) => `of group ${name}`,
    perm: (mode, match) => `with ${PERM_MATCHES[match]} ${mode}`,
    not: (criterion) => `not ${criterion}`,
    maxDepth: (depth) => `at most ${counted(depth, 'level')} deep`,
    content: (pattern, regex, absent) => `${absent ? 'not ' : ''}${regex ? 'matching' : 'containing'} ${pattern}`,
    without: (pattern) => `ignoring lines with ${pattern}`,
    since: (time) => `logged since ${time}`,
    until: (time) => `logged before ${time}`,
    caseSensitive: 'case-sensitive',
  },

  notes: {
    stopped: 'Stopped. No search was run.',
    unsearched: 'No search was run for this answer.',
    unfinished: 'The model did not finish, so these searches may answer only part of the request.',
    needsContents:
      'This needs the contents of files, and a viewer sees only names and metadata. Ask an admin for the searcher role.',
    severalSearches: 'This request takes several searches, and a plan holds one. Ask for each separately.',
  },
};
