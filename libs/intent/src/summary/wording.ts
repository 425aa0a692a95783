import type { HostState, Perm, Query, SkipReason, Sort } from '@fleetfind/contracts';
import type { AgeUnit } from './figures';

export type GapState = Exclude<HostState, 'complete' | 'truncated'>;
export type Subject = NonNullable<Query['type']>;
type Widening =
  'case' | 'log-time' | 'time' | 'size' | 'depth' | 'attributes' | 'exclude' | 'paths' | 'hosts' | 'names' | 'shorter';

/** Every phrase of a summary. Strings that come in are already printable; lists are already joined. */
export interface Wording {
  /** Between the sentences of a line. */
  space: string;
  list(items: string[], leftOut: number): string;
  quote(text: string): string;
  aside(text: string, note: string): string;
  age(amount: number, unit: AgeUnit): string;
  ago(age: string): string;
  things(count: number, subject: Subject): string;
  lines(count: number): string;
  hosts(count: number): string;
  someHosts(count: number, of: number): string;

  heading(number: number, criteria: string): string;
  found(things: string, hosts: string): string;
  foundLines(lines: string, things: string, hosts: string): string;
  counted(lines: string, things: string, hosts: string, exact: boolean): string;
  foundWithout(things: string, hosts: string): string;
  ranked(sort: Sort, things: string, hosts: string): string;
  first(sort: Sort, file: string): string;
  byHost(hosts: string): string;
  byDirectory(directories: string): string;
  allIn(directory: string): string;
  followed(lines: string, things: string, hosts: string): string;
  followedNothing: string;
  usage(bytes: string, things: string): string;
  usageInAll(usage: string, hosts: string): string;
  largestDirectories(rows: string): string;
  fullestDirectory(row: string): string;
  sameVersion(file: string, hosts: string): string;
  onlyVersion(file: string, host: string): string;
  versions(file: string, count: number, groups: string): string;
  version(sha256: string, hosts: string): string;
  lacking(hosts: string): string;
  moreVersions: string;
  saved(name: string): string;

  noMatch: string;
  noMatchWithGaps: string;
  nothingSearched: string;
  lookedFor(criteria: string): string;
  widen(suggestion: string): string;
  widenings: Record<Widening, string>;
  widenAge(age: string): string;
  widenName(glob: string): string;

  searched(paths: string, hosts: string): string;
  cutHits(hosts: string): string;
  cutLines(maxLines: number): string;
  cut: string;
  incomplete(covered: number, of: number): string;
  states: Record<GapState, string>;
  gap(hosts: string, state: string, reasons: string): string;
  skips: Record<SkipReason, string>;
  skipped(why: string, count: number, hosts: string, samples: string): string;
  error(message: string): string;

  criteria: {
    subject(subject: Subject): string;
    hosts(selectors: string): string;
    paths(paths: string): string;
    names(globs: string): string;
    exclude(globs: string): string;
    modifiedAfter(time: string): string;
    modifiedBefore(time: string): string;
    changedAfter(time: string): string;
    minSize(size: string): string;
    maxSize(size: string): string;
    empty(empty: boolean): string;
    owner(name: string): string;
    group(name: string): string;
    perm(mode: string, match: NonNullable<Perm['match']>): string;
    not(criterion: string): string;
    maxDepth(depth: number): string;
    content(pattern: string, regex: boolean, absent: boolean): string;
    without(pattern: string): string;
    since(time: string): string;
    until(time: string): string;
    caseSensitive: string;
  };

  /** For turns whose searches are not the whole story. */
  notes: Record<'stopped' | 'unsearched' | 'unfinished' | 'needsContents' | 'severalSearches', string>;
}
