import type { SearchState } from '@fleetfind/client';
import type { Match, Query, ResultEvent } from '@fleetfind/contracts';

/** A file to preview, at `match` if there is one. */
export interface FileTarget extends Pick<ResultEvent, 'host' | 'file' | 'fileBytes'> {
  match?: Pick<Match, 'line' | 'offset'>;
  /** The file's matching lines, to highlight. */
  matches?: Match[];
  encoding?: string;
}

/** What every view of a search is given. `search` is a new object at most once an animation frame. */
export interface SearchViewProps {
  turnId: string;
  search: SearchState;
  running: boolean;
  /** The words that the search was asked in. */
  message?: string;
  /** Starts a new turn in this conversation. */
  run: (query: Query) => void;
  openFile: (target: FileTarget) => void;
}
