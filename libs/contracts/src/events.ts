import type { HostState, Skip } from './coverage';
import type { FileKind, FileLines, Hit, HitDetails, TotalsRow } from './hit';
import { isoTime } from './iso-time';
import type { Action, Query } from './query';

export type Planner = 'rules' | 'model' | 'user';
export type Outcome = 'complete' | 'partial' | 'cancelled' | 'failed' | 'answered' | 'declined';
export type Language = 'en' | 'zh';

export interface TurnStartEvent {
  type: 'turn';
  turnId: string;
  sessionId: string;
  message?: string;
  startedAt: string;
}

export interface DeltaEvent {
  type: 'delta';
  content: string;
  /** `opening` is the line sent before planning; `summary` is computed; `model` is a model's Markdown. */
  source: 'opening' | 'model' | 'summary';
}

export interface ToolCallEvent {
  type: 'tool_call';
  searchId: string;
  name: 'search_files';
  args: Query;
  planner: Planner;
  /** The names of the targeted hosts. */
  hosts: string[];
  action?: Action;
}

export interface ProgressEvent {
  type: 'progress';
  searchId: string;
  status: string;
  hostsDone: number;
  hostsTotal: number;
  /** Hosts that have taken the job. For `follow`, a host counts once it is watching. */
  hostsStarted: number;
  scanned: number;
}

export interface ResultEvent extends HitDetails {
  type: 'result';
  searchId: string;
  host: string;
  file: string;
  kind: FileKind;
  size: number;
  modified: string;
  changed: string;
  owner: string;
  group: string;
  mode: string;
}

export interface LinesEvent extends FileLines {
  type: 'lines';
  searchId: string;
  host: string;
}

export interface TotalsEvent {
  type: 'totals';
  searchId: string;
  host: string;
  rows: TotalsRow[];
}

export interface HostEvent {
  type: 'host';
  searchId: string;
  host: string;
  state: HostState;
  hits: number;
  elapsedMs: number;
  reason?: string;
  skipped: Skip[];
  /** The paths that were searched. */
  searched?: string[];
  /** A limit cut files or lines, whatever the state. */
  truncated?: boolean;
}

export interface ErrorEvent {
  type: 'error';
  code: string;
  message: string;
  searchId?: string;
}

export interface DoneEvent {
  type: 'done';
  total: number;
  truncated: boolean;
  outcome: Outcome;
}

export type TurnEvent =
  | TurnStartEvent
  | DeltaEvent
  | ToolCallEvent
  | ProgressEvent
  | ResultEvent
  | LinesEvent
  | TotalsEvent
  | HostEvent
  | ErrorEvent
  | DoneEvent;

export const KEEP_ALIVE_MS = 10_000;

export function toResultEvent(searchId: string, host: string, hit: Hit): ResultEvent {
  const [file, kind, size, modifiedMs, changedMs, owner, group, mode, details] = hit;
  return {
    type: 'result',
    searchId,
    host,
    file,
    kind,
    size,
    modified: isoTime(modifiedMs),
    changed: isoTime(changedMs),
    owner,
    group,
    mode: mode.toString(8).padStart(4, '0'),
    ...details,
  };
}
