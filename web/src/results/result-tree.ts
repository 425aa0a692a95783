import type { Match, ResultEvent } from '@fleetfind/contracts';
import { STEP, type Steps } from './steps';

export type Grouping = 'host' | 'path' | 'none';

interface RowBase {
  /** Unique, and never changes. */
  serial: number;
  parent?: GroupRow | FileRow;
}

export interface GroupRow extends RowBase {
  kind: 'host' | 'directory' | 'path';
  label: string;
  /** The first of its hits. */
  hit: ResultEvent;
  hits: number;
  children: (GroupRow | FileRow)[];
}

export interface FileRow extends RowBase {
  kind: 'file';
  hit: ResultEvent;
  children?: LineRow[];
  /** How many of the hit's matches are among the children. */
  matchesShown: number;
}

export interface LineRow extends RowBase {
  kind: 'line';
  hit: ResultEvent;
  line: number;
  text: string;
  /** Absent on a line of context. */
  match?: Match;
}

export type Row = GroupRow | FileRow | LineRow;

/** Keeps the list within the height that every browser can scroll. */
export const MAX_ROWS = 600_000;

let serial = 0;

export const directoryOf = (file: string): string => file.slice(0, file.lastIndexOf('/')) || '/';
export const baseNameOf = (file: string): string => file.slice(file.lastIndexOf('/') + 1);
export const depthOf = (row: Row): number => (row.parent ? depthOf(row.parent) + 1 : 0);

const nameOf = (row: Row): string => ('label' in row ? row.label : row.hit.file);

/** The same for rows that stand for the same thing in different trees. */
function identityOf(row: Row): string {
  if (row.kind === 'host' || row.kind === 'path') return row.label;
  const { host, file, fileBytes } = row.hit;
  const name = 'label' in row ? row.label : (fileBytes ?? file);
  return `${row.kind === 'line' ? row.line : row.kind}:${host}:${name}`;
}

/** Where `row` is among `rows`, even if they are of a tree that was made again. */
export function placeOf(row: Row, rows: Row[]): number {
  const place = rows.indexOf(row);
  if (place !== -1) return place;
  const identity = identityOf(row);
  const alike = (other: Row): boolean => other.kind === row.kind && nameOf(other) === nameOf(row);
  return rows.findIndex((other) => alike(other) && identityOf(other) === identity);
}

function addLines(file: FileRow, matches: Match[]): void {
  const rows = (file.children ??= []);
  const add = (line: number, text: string, match?: Match): number =>
    rows.push({ kind: 'line', serial: serial++, parent: file, hit: file.hit, line, text, match });
  for (const match of matches.slice(file.matchesShown)) {
    // The context of neighbouring matches overlaps, and each line is shown once.
    for (let last = rows.at(-1); last && !last.match && last.line >= match.line; last = rows.at(-1)) rows.pop();
    const shownThrough = rows.at(-1)?.line ?? 0;
    match.before?.forEach((text, at, { length }) => {
      if (match.line - length + at > shownThrough) add(match.line - length + at, text);
    });
    add(match.line, match.text, match);
    match.after?.forEach((text, at) => add(match.line + at + 1, text));
  }
  file.matchesShown = matches.length;
}

/** What the reader has folded. Trees that are made again for one arrangement share it. */
interface Folds {
  /** Whether the outermost rows are folded, but for those toggled. */
  all: boolean;
  toggled: Set<string>;
}

/** Hits in groups. Groups and hits stay in the order in which they were added, so rows never change places. */
export class ResultTree {
  hits = 0;
  private readonly top: (GroupRow | FileRow)[] = [];
  private readonly groups = new Map<GroupRow | undefined, Map<string, GroupRow>>();

  constructor(
    readonly grouping: Grouping,
    readonly folds: Folds = { all: false, toggled: new Set() },
  ) {}

  add(hit: ResultEvent): void {
    let parent: GroupRow | undefined;
    if (this.grouping === 'path') parent = this.group(undefined, 'path', hit.file, hit);
    else if (this.grouping === 'host') {
      parent = this.group(this.group(undefined, 'host', hit.host, hit), 'directory', directoryOf(hit.file), hit);
    }
    this.append(parent, { kind: 'file', serial: serial++, parent, hit, children: undefined, matchesShown: 0 });
    this.hits++;
  }

  /** Undefined for a row with nothing below it. */
  isOpen(row: Row): boolean | undefined {
    if (row.kind === 'line' || (row.kind === 'file' && !row.hit.matches?.length)) return undefined;
    const { all, toggled } = this.folds;
    return (toggled.size > 0 && toggled.has(identityOf(row))) === (all && !row.parent);
  }

  toggle(row: Row): void {
    const identity = identityOf(row);
    if (!this.folds.toggled.delete(identity)) this.folds.toggled.add(identity);
  }

  get folded(): boolean {
    return this.folds.all;
  }

  /** Folds or unfolds the outermost rows, and those yet to come. */
  foldAll(folded: boolean): void {
    this.folds.all = folded;
    this.folds.toggled.clear();
  }

  /** The rows that are not folded away, from the top. */
  *listRows(): Steps<Row[]> {
    const rows: Row[] = [];
    const lists: Row[][] = [this.top];
    const places = [0];
    for (let depth = 0; depth >= 0 && rows.length < MAX_ROWS;) {
      const row = lists[depth]![places[depth]!++];
      if (!row) {
        depth--;
        continue;
      }
      if (rows.push(row) % STEP === 0) yield;
      if (row.kind === 'line' || !this.isOpen(row)) continue;
      if (row.kind === 'file' && row.hit.matches && row.hit.matches.length > row.matchesShown) {
        addLines(row, row.hit.matches);
      }
      lists[++depth] = row.children ?? [];
      places[depth] = 0;
    }
    return rows;
  }

  private append(parent: GroupRow | undefined, row: GroupRow | FileRow): void {
    // Many groups have one row, and a first push would reserve room for seventeen.
    if (parent?.children.length === 0) parent.children = [row];
    else (parent?.children ?? this.top).push(row);
  }

  private group(parent: GroupRow | undefined, kind: GroupRow['kind'], label: string, hit: ResultEvent): GroupRow {
    let siblings = this.groups.get(parent);
    if (!siblings) this.groups.set(parent, (siblings = new Map<string, GroupRow>()));
    let group = siblings.get(label);
    if (!group) {
      siblings.set(label, (group = { kind, serial: serial++, parent, label, hit, hits: 0, children: [] }));
      this.append(parent, group);
    }
    group.hits++;
    return group;
  }
}
