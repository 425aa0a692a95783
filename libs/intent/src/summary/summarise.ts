import type { Query, SearchReport, SummaryContext } from '@fleetfind/contracts';
import { describeCoverage } from './coverage';
import { describeCriteria } from './criteria';
import { describeFindings } from './findings';
import { Voice } from './voice';

export function describeQuery(query: Query, context: SummaryContext): string {
  return describeCriteria(query, new Voice(context));
}

/** The closing text of a turn. Plain text, never Markdown: it holds the names of files. */
export function summarise(reports: readonly SearchReport[], context: SummaryContext): string {
  const voice = new Voice(context);
  return reports
    .map((report, index) =>
      [
        reports.length > 1 && voice.words.heading(index + 1, describeCriteria(report.query, voice)),
        ...describeFindings(report, voice),
        ...describeCoverage(report, voice),
        report.action?.kind === 'save' && voice.words.saved(voice.quote(report.action.name)),
      ]
        .filter(Boolean)
        .join('\n'),
    )
    .join('\n\n');
}
