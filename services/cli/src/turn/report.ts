import type { FleetfindClient, SearchState } from '@fleetfind/client';
import type { ToolCallEvent } from '@fleetfind/contracts';
import type { OutputFlags } from '../flags/output-flags';
import type { Look } from '../terminal/look';

export interface ReportContext {
  client: FleetfindClient;
  flags: OutputFlags;
  look: Look;
}

/** Shows a search that has ended. It may give an exit code. */
export type Report = (search: SearchState, context: ReportContext) => Promise<number | void>;

/** Loads the report for a search that cannot be printed as it comes. */
export function reportFor(
  { args, action }: ToolCallEvent,
  { flags, look }: ReportContext,
): (() => Promise<Report>) | undefined {
  if (action?.kind === 'preview') return async () => (await import('./file-actions')).previewHits;
  if (action?.kind === 'download') return async () => (await import('./file-actions')).downloadHits;
  if (args.hash && flags.compare) return async () => (await import('./comparison-report')).reportComparison;
  if (args.content && !args.follow && flags.timeline)
    return async () => (await import('./timeline-report')).reportTimeline;
  if (args.totals && look.terminal) return async () => (await import('./usage-report')).reportUsage;
  return undefined;
}
