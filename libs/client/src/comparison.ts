import type { ResultEvent, Skip } from '@fleetfind/contracts';
import { byText } from './by-text';
import type { SearchState } from './search-state';

export interface FileVersion {
  sha256: string;
  /** One for each host, by name. */
  copies: [ResultEvent, ...ResultEvent[]];
}

export interface FileComparison {
  file: string;
  /** The most widespread first: the others are compared against it. */
  versions: FileVersion[];
  /** More hosts hold the first version than any other. */
  hasMajority: boolean;
  /** How many hosts hold any version. */
  holders: number;
}

/** The files of a `hash` search by path, those with the most versions first. */
export function compareFiles({ hits }: Pick<SearchState, 'hits'>): FileComparison[] {
  const files = new Map<string, Map<string, FileVersion>>();
  for (const hit of hits) {
    if (!hit.sha256) continue;
    const versions = files.get(hit.fileBytes ?? hit.file) ?? new Map<string, FileVersion>();
    files.set(hit.fileBytes ?? hit.file, versions);
    if (!versions.get(hit.sha256)?.copies.push(hit)) versions.set(hit.sha256, { sha256: hit.sha256, copies: [hit] });
  }
  return [...files.values()]
    .map((byHash) => summarise([...byHash.values()]))
    .sort((a, b) => b.versions.length - a.versions.length || a.holders - b.holders || byText(a.file, b.file));
}

function summarise(versions: FileVersion[]): FileComparison {
  for (const { copies } of versions) copies.sort((a, b) => byText(a.host, b.host));
  versions.sort((a, b) => b.copies.length - a.copies.length || byText(a.copies[0].host, b.copies[0].host));
  return {
    file: versions[0]?.copies[0].file ?? '',
    versions,
    hasMajority: versions[0]?.copies.length !== versions[1]?.copies.length,
    holders: versions.reduce((sum, { copies }) => sum + copies.length, 0),
  };
}

/** A host lacks a file only if it was searched in full. Of the other hosts without a copy, nothing is known. */
export function hostsWithout(
  search: SearchState,
  { versions }: FileComparison,
): { lacking: string[]; unknown: string[] } {
  const holders = new Set(versions.flatMap(({ copies }) => copies.map(({ host }) => host)));
  const everyHitKept = search.hits.length === search.hitCount && !search.query.sort;
  const searchedInFull = (host: string): boolean => {
    const end = search.hostEnds.get(host);
    // A link in the file's place was not read, which is not the same as no file.
    return everyHitKept && end?.state === 'complete' && end.skipped.every((skip) => !mayHide(skip, versions));
  };
  const others = search.hostNames.filter((host) => !holders.has(host));
  return { lacking: others.filter(searchedInFull), unknown: others.filter((host) => !searchedInFull(host)) };
}

function mayHide({ reason, count, samples }: Skip, [version]: FileVersion[]): boolean {
  return reason === 'link' && (count > samples.length || samples.includes(version?.copies[0].file ?? ''));
}
