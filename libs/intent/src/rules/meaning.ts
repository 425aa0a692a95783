import type { Action, Content, Query } from '@fleetfind/contracts';

/** Text that a request gives as data, such as a name or a word to look for. */
export interface Value {
  text: string;
  quoted: boolean;
}

export interface ValueList {
  items: Value[];
  /** Joined by "and" rather than by "or" or commas. */
  both: boolean;
}

/** One condition on the base name. `kind` comes from a word such as "images", and yields to a stated ending. */
export interface NameTest {
  part: 'whole' | 'prefix' | 'middle' | 'suffix' | 'kind';
  globs: string[];
  /** Given as a thing to find, as in "jars" or "*.jar", and not as what a name must be like. */
  isBare?: boolean;
}

/** Both ends are ages or instants, as in a Query. */
export interface Span {
  after?: string;
  before?: string;
}

/** Permission bits given to some of owner, group and others. */
export interface Grant {
  bits: number;
  /** The bits of the classes that it speaks of. */
  classes: number;
  any: boolean;
  /** Those classes have no other bits. */
  only?: boolean;
}

export type Noun = 'file' | 'regular' | 'directory' | 'symlink';

/** Words that set no field themselves, but steer how the others are read. */
export type Cue =
  | 'and'
  | 'top'
  | 'one'
  | 'complaint'
  | 'remark'
  | 'find'
  | 'search'
  | 'grep'
  | 'lines'
  | 'holding'
  | 'lacking'
  | 'listing'
  | 'logs'
  | 'events'
  | 'big'
  | 'small'
  | 'exact'
  | 'modified'
  | 'at-least'
  | 'only'
  | 'refine'
  | 'also'
  | 'more'
  | 'every-host'
  | 'per-host'
  | 'any-time'
  | 'count';

export type Fault =
  | 'change'
  | 'unknown'
  | 'talk'
  | 'inexpressible'
  | 'either'
  | 'conflict'
  | 'name-or-text'
  | 'vague'
  | 'relative-path'
  | 'incomplete'
  | 'no-previous'
  | 'locate'
  | 'too-long';

/** What one clause of a request says. */
export interface Meaning {
  fields?: Query;
  content?: Partial<Content>;
  name?: NameTest;
  /** A program that the files belong to, as in "nginx logs". */
  subject?: string;
  /** A value with no word to say whether it is a name or text to look for. */
  loose?: ValueList;
  noun?: Noun;
  /** Without `of`, the rest of the request decides whether it is about files or log lines. */
  time?: Span & { of?: 'modified' | 'changed' };
  grant?: Grant;
  action?: Action;
  cue?: Cue;
  fault?: Fault;
}

export interface Clause extends Meaning {
  text: string;
}

/** Thrown wherever a request turns out not to be plannable; `part` is the text at fault. */
export class Refusal extends Error {
  constructor(
    readonly fault: Fault,
    readonly part: string,
  ) {
    super(`${fault}: ${part}`);
  }
}
