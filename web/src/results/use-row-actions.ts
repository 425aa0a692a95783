import type { ResultEvent } from '@fleetfind/contracts';
import { directoryListing } from '../query/derived-queries';
import { api } from '../session/api';
import { useCan } from '../session/session';
import type { SearchViewProps } from '../turn/search-view';
import { useCopy } from '../ui/copy';
import { directoryOf, type Row } from './result-tree';

/** Each is absent where a row does not offer it. */
export interface RowActions {
  preview?: () => void;
  copyPath?: () => void;
  openDirectory?: () => void;
}

export function useRowActions({ turnId, search, run, openFile }: SearchViewProps): (row: Row) => RowActions {
  const copy = useCopy();
  const mayRead = useCan()('searcher');
  const report = ({ host, file }: ResultEvent, action: 'opened' | 'copied'): void => {
    // Only the usage page misses a report that fails.
    api.request('POST', '/api/usage/interactions', { turnId, host, file, action }).catch(() => undefined);
  };
  return (row) => {
    const { hit } = row;
    if (row.kind === 'host') return {};
    const path = row.kind === 'directory' ? row.label : hit.file;
    const directory = row.kind === 'directory' || hit.kind === 'directory' ? path : directoryOf(path);
    const isFile = row.kind === 'file' || row.kind === 'line';
    const preview = (): void => {
      const match = row.kind === 'line' ? (row.match ?? { line: row.line }) : hit.matches?.[0];
      // A followed line has the number 0 until its file has been counted.
      openFile({ ...hit, match: match?.line ? match : undefined, encoding: search.query.content?.encoding });
      report(hit, 'opened');
    };
    const copyPath = (): void => {
      copy(path);
      if (row.kind !== 'directory') report(hit, 'copied');
    };
    const openDirectory = (): void => {
      run(directoryListing(hit.host, directory));
      if (isFile) report(hit, 'opened');
    };
    return {
      copyPath,
      preview: mayRead && isFile && (hit.kind === 'file' || hit.kind === 'symlink') ? preview : undefined,
      openDirectory: row.kind === 'path' ? undefined : openDirectory,
    };
  };
}
