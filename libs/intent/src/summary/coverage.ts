import {
  DEFAULTS,
  HOST_STATES,
  isCovered,
  leavesGap,
  resolveQuery,
  SKIP_REASONS,
  type HostEvent,
  type ResolvedQuery,
  type SearchReport,
  type SkipReason,
} from '@fleetfind/contracts';
import { printable } from './printable';
import type { Voice } from './voice';
import type { GapState } from './wording';

const HOSTS_NAMED = 20;
const HOSTS_NAMED_FOR_SKIPS = 5;
const ROOTS_NAMED = 12;
const SAMPLES_NAMED = 3;
const REASONS_GIVEN = 2;
const ERRORS_GIVEN = 3;

const GAP_STATES = HOST_STATES.filter((state): state is GapState => !isCovered(state));
const distinct = (values: string[]): string[] => [...new Set(values)];
export const namesOf = (hosts: readonly HostEvent[]): string[] => hosts.map(({ host }) => host).sort();

/** Stopping is how following ends, so there it leaves no gap by itself. */
function isGap({ state }: HostEvent, { query }: SearchReport): boolean {
  return !isCovered(state) && !(query.follow && state === 'cancelled');
}

export function hasGaps(report: SearchReport): boolean {
  return report.hosts.some((host) => isGap(host, report) || host.skipped.some(({ reason }) => leavesGap(reason)));
}

/** Those that went through their paths, if not through every file in them. */
export function hostsThatFinished(report: SearchReport): HostEvent[] {
  return report.hosts.filter((host) => host.state === 'partial' || !isGap(host, report));
}

function describeRoots(report: SearchReport, voice: Voice): string | undefined {
  const hosts = hostsThatFinished(report).filter(({ searched }) => searched?.length);
  if (!hosts.length) return undefined;
  const roots = distinct(hosts.flatMap(({ searched }) => searched ?? []));
  return voice.words.searched(voice.names(roots, ROOTS_NAMED), voice.words.hosts(hosts.length));
}

const hostsCut = ({ hosts }: SearchReport): HostEvent[] =>
  hosts.filter(({ state, truncated }) => state === 'truncated' || truncated);
const linesCut = ({ sample }: SearchReport): boolean => sample.some(({ moreMatches }) => moreMatches);
const limitsOf = ({ query, everyHit, action }: SearchReport): ResolvedQuery =>
  resolveQuery(query, 0, everyHit || action?.kind === 'export');

/** A report has one flag for cut files and cut lines; only with no limit on files reached can it be lines alone. */
export function filesMayBeCut(report: SearchReport): boolean {
  const cut = hostsCut(report);
  if (!report.truncated && !cut.length) return false;
  const { limit, hostQuery } = limitsOf(report);
  const atLimit = ({ hits, reason }: HostEvent): boolean => Boolean(reason) || hits >= (hostQuery.limit ?? limit);
  return !linesCut(report) || report.hits >= limit || cut.some(atLimit);
}

function describeCuts(report: SearchReport, voice: Voice): string {
  const { words } = voice;
  const cut = hostsCut(report);
  return voice.line(
    filesMayBeCut(report) && (cut.length ? words.cutHits(voice.names(namesOf(cut), HOSTS_NAMED)) : words.cut),
    linesCut(report) &&
      !report.query.content?.count &&
      words.cutLines(limitsOf(report).hostQuery.content?.maxLines ?? DEFAULTS.linesPerFile),
  );
}

function reasonsOf(hosts: readonly HostEvent[], voice: Voice): string {
  const reasons = distinct(hosts.flatMap(({ reason }) => reason ?? []));
  const given = reasons.slice(0, REASONS_GIVEN).map((reason) => voice.reason(reason));
  return voice.line(...given, reasons.length > given.length && '…');
}

/** A host that was covered may still have something to say, such as that it has no such user. */
function describeRemarks({ hosts }: SearchReport, voice: Voice): string | undefined {
  const remarking = hosts.filter(({ state, reason }) => isCovered(state) && reason);
  if (!remarking.length) return undefined;
  return voice.words.gap(voice.names(namesOf(remarking), HOSTS_NAMED), reasonsOf(remarking, voice), '');
}

function describeState(state: GapState, report: SearchReport, voice: Voice): string | undefined {
  const hosts = report.hosts.filter((host) => host.state === state && isGap(host, report));
  if (!hosts.length) return undefined;
  return voice.words.gap(voice.names(namesOf(hosts), HOSTS_NAMED), voice.words.states[state], reasonsOf(hosts, voice));
}

function describeSkips(reason: SkipReason, report: SearchReport, voice: Voice): string | undefined {
  const hosts = report.hosts.filter(({ skipped }) => skipped.some((skip) => skip.reason === reason));
  if (!hosts.length) return undefined;
  const skips = hosts.flatMap(({ skipped }) => skipped.filter((skip) => skip.reason === reason));
  const samples = distinct(skips.flatMap((skip) => skip.samples));
  const shown = samples.slice(0, SAMPLES_NAMED).map((sample) => printable(sample));
  const hasMore = samples.length > shown.length || skips.some((skip) => skip.count > skip.samples.length);
  return voice.words.skipped(
    voice.words.skips[reason],
    skips.reduce((sum, { count }) => sum + count, 0),
    voice.names(namesOf(hosts), HOSTS_NAMED_FOR_SKIPS),
    voice.words.list(hasMore && shown.length ? [...shown, '…'] : shown, 0),
  );
}

/** What was searched, what was cut, and what was not covered and why. Its length does not grow with the fleet. */
export function describeCoverage(report: SearchReport, voice: Voice): (string | undefined)[] {
  const { hosts } = report;
  // When every host refuses or fails, the error is the reason of one of them.
  const errors = report.errors.filter(({ message }) => !hosts.some(({ reason }) => reason === message));
  const gaps = hosts.filter((host) => isGap(host, report)).length;
  return [
    describeRoots(report, voice),
    describeCuts(report, voice),
    gaps ? voice.words.incomplete(hosts.length - gaps, hosts.length) : undefined,
    ...GAP_STATES.map((state) => describeState(state, report, voice)),
    describeRemarks(report, voice),
    ...SKIP_REASONS.map((reason) => describeSkips(reason, report, voice)),
    ...errors.slice(0, ERRORS_GIVEN).map(({ message }) => voice.words.error(voice.reason(message))),
  ];
}
