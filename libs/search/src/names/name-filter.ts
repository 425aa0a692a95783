import { escapeBytes, toBuffer, toBytePath, type BytePath } from '../paths/byte-path';
import { Glob } from './glob';
import { ANY_RUN } from './glob-tokens';
import {
  entriesStart,
  ENTRY_TYPES,
  hashesOf,
  hasSignature,
  LINK_HASHES,
  mayHold,
  type Entries,
  type EntryType,
  type Segment,
} from './segment';

export interface NameRules {
  names?: string[];
  exclude?: string[];
  caseSensitive?: boolean;
}

/** Runs of bytes that every matching entry holds, but for ASCII case. The entry's closing NUL counts. */
function literalsOf(glob: Glob): string[] {
  const runs = [''];
  for (const token of [...glob.tokens, 0]) {
    if (typeof token !== 'number' || token === ANY_RUN || glob.hasOtherForms(token)) runs.push('');
    else runs[runs.length - 1] += toBytePath(String.fromCodePoint(token));
  }
  return runs;
}

/** Picks entries by name and type: first by signature, then by a literal, and last by the globs themselves. */
export class NameFilter {
  private readonly names: Glob[];
  private readonly excluded: Glob[];
  private readonly typeBits: number;
  private readonly hashes: number[][];
  private readonly literal: RegExp | undefined;

  constructor({ names = [], exclude = [], caseSensitive = false }: NameRules, types: readonly EntryType[] = []) {
    this.typeBits = types.reduce((bits, type) => bits | typeBit(type, 0), 0);
    this.names = names.map((pattern) => new Glob(pattern, caseSensitive));
    this.excluded = exclude.map((pattern) => new Glob(pattern, caseSensitive));
    const literals = this.names.map(literalsOf);
    const ofType = types.length === 1 && types[0] === ENTRY_TYPES.symlink ? LINK_HASHES : [];
    this.hashes = literals.length ? literals.map((runs) => [...runs.flatMap(hashesOf), ...ofType]) : [ofType];
    const longest = literals.map((runs) => runs.reduce((best, run) => (run.length > best.length ? run : best)));
    if (longest.length && longest.every((run) => run !== '' && run !== '\0')) {
      this.literal = new RegExp(longest.map(toBuffer).map(escapeBytes).join('|'), caseSensitive ? 'g' : 'gi');
    }
  }

  excludes(name: BytePath): boolean {
    return this.excluded.length > 0 && anyMatches(this.excluded, name, 0, name.length);
  }

  accepts(type: EntryType, name: BytePath): boolean {
    return this.acceptsAt(type + name, 0, name.length + 1);
  }

  /** False for most segments that hold no wanted name, at the cost of a few bit tests in the signature at `at`. */
  mayMatch(segment: Segment, at = 0): boolean {
    const { hashes } = this;
    if (this.typeBits === 0) return false;
    for (let index = 0; index < hashes.length; index++) if (mayHold(segment, hashes[index]!, at)) return true;
    return !hasSignature(segment, at);
  }

  select(segment: Segment): Entries {
    const literal = hasSignature(segment) ? this.literal : undefined;
    let selected = '';
    // Neighbours that are both wanted are copied as one run.
    let runStart = entriesStart(segment);
    let runEnd = runStart;
    for (let start = runStart; start < segment.length;) {
      let inside = start;
      if (literal) {
        literal.lastIndex = start;
        if (!literal.test(segment)) break;
        for (inside = literal.lastIndex - 1; inside > start && segment.charCodeAt(inside - 1) !== 0;) inside--;
        start = inside;
      }
      const end = segment.indexOf('\0', inside);
      if (this.acceptsAt(segment, start, end)) {
        if (start !== runEnd) {
          selected += segment.slice(runStart, runEnd);
          runStart = start;
        }
        runEnd = end + 1;
      }
      start = end + 1;
    }
    return selected + segment.slice(runStart, runEnd);
  }

  private acceptsAt(entries: Entries, start: number, end: number): boolean {
    return (
      (this.typeBits & typeBit(entries, start)) !== 0 &&
      (this.names.length === 0 || anyMatches(this.names, entries, start + 1, end)) &&
      !anyMatches(this.excluded, entries, start + 1, end)
    );
  }
}

function typeBit(entries: Entries, start: number): number {
  return 1 << (entries.charCodeAt(start) & 31);
}

function anyMatches(globs: Glob[], bytes: string, start: number, end: number): boolean {
  for (let index = 0; index < globs.length; index++) if (globs[index]!.matches(bytes, start, end)) return true;
  return false;
}
