import {
  DEFAULTS,
  HOST_STATES,
  isCovered,
  leavesGap,
  SKIP_REASONS,
  type HostEvent,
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
const REASON_LENGTH = 240;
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

function describeCuts({ hosts, truncated, query, sample, hits }: SearchReport, voice: Voice): string | undefined {
  const cutHosts = hosts.filter((host) => host.state === 'truncated' || host.truncated);
  if (!truncated && !cutHosts.length) return undefined;
  const linesCut = sample.some(({ moreMatches }) => moreMatches);
  const perHost = query.limitPerHost ?? query.limit ?? DEFAULTS.hitsPerHost;
  const filesCut = hits >= (query.limit ?? DEFAULTS.hits) || cutHosts.some((host) => host.hits >= perHost);
  const lines = linesCut && voice.words.cutLines(query.content?.maxLines ?? DEFAULTS.linesPerFile);
  if (lines && !filesCut) return lines;
  const files = cutHosts.length ? voice.words.cutHits(voice.names(namesOf(cutHosts), HOSTS_NAMED)) : voice.words.cut;
  return voice.line(files, lines);
}

function describeState(state: GapState, report: SearchReport, voice: Voice): string | undefined {
  const hosts = report.hosts.filter((host) => host.state === state && isGap(host, report));
  if (!hosts.length) return undefined;
  const reasons = distinct(hosts.flatMap(({ reason }) => reason ?? []));
  return voice.words.gap(
    voice.names(namesOf(hosts), HOSTS_NAMED),
    voice.words.states[state],
    voice.list(reasons, REASONS_GIVEN, (reason) => printable(reason, REASON_LENGTH)),
  );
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
  const { hosts, errors } = report;
  const gaps = hosts.filter((host) => isGap(host, report)).length;
  return [
    describeRoots(report, voice),
    describeCuts(report, voice),
    gaps ? voice.words.incomplete(hosts.length - gaps, hosts.length) : undefined,
    ...GAP_STATES.map((state) => describeState(state, report, voice)),
    ...SKIP_REASONS.map((reason) => describeSkips(reason, report, voice)),
    ...errors.slice(0, ERRORS_GIVEN).map(({ message }) => voice.words.error(printable(message, REASON_LENGTH))),
  ];
}
