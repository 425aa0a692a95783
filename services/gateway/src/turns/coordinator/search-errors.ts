import { isCovered, type ErrorBody, type Outcome, type Query, type SearchReport } from '@fleetfind/contracts';
import type { HostEnding } from './search-checkpoint';

/** Faults of the query itself, which only the hosts' answers reveal. */
export function queryErrors(query: Query, endings: HostEnding[]): ErrorBody[] {
  const bad = endings.find((end) => end.badQuery);
  // One host's word must not fail a search that another could run.
  if (bad && !endings.some((end) => end.searched?.length && !end.badQuery)) {
    return [{ code: 'bad-query', message: bad.reason ?? 'The hosts could not run this query.' }];
  }
  if (endings.every((end) => end.state === 'refused')) {
    return [{ code: 'refused', message: endings[0]?.reason ?? 'Every host refused this search.' }];
  }
  // A path with `**` is a search by name at any depth, so finding nothing is an answer and not a typo.
  const named = (query.paths ?? []).filter((path) => !path.includes('/**/'));
  const missing = named.filter((path) => endings.every((end) => end.missingPaths?.includes(path)));
  return missing.length
    ? [{ code: 'no-such-path', message: `No host has ${missing.join(', ')}. Check the spelling and the case.` }]
    : [];
}

export function outcomeOf(reports: SearchReport[]): Outcome {
  if (reports.every(({ errors }) => errors.length)) return 'failed';
  return reports.every(({ errors, hosts }) => !errors.length && hosts.every(({ state }) => isCovered(state)))
    ? 'complete'
    : 'partial';
}
