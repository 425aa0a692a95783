import type { FileLines, Hit, Match, SearchBatch } from '@fleetfind/contracts';

/** With one match of the greatest size on top, this stays far below LIMITS.hostMessageBytes. */
const FULL_AT_LENGTH = 150_000;
const FIELDS_LENGTH = 100;
const RANGE_LENGTH = 12;

/** Matches on their way to one message. */
export class MatchBatch {
  matches: Match[] = [];
  private length = 0;

  get isFull(): boolean {
    return this.length >= FULL_AT_LENGTH;
  }

  add(match: Match): void {
    this.matches.push(match);
    this.length += FIELDS_LENGTH + match.text.length + RANGE_LENGTH * match.ranges.length;
    for (const line of [...(match.before ?? []), ...(match.after ?? [])]) this.length += line.length + 3;
  }

  take(): Match[] {
    this.length = 0;
    return this.matches.splice(0);
  }

  /** Empties it into further lines of a file that is already reported. */
  takeAsLinesOf(hit: Hit): SearchBatch {
    const lines: FileLines = { file: hit[0], fileBytes: hit[8]?.fileBytes, matches: this.take() };
    return { type: 'lines', json: JSON.stringify([lines]) };
  }
}
