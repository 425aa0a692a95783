import type { Match } from '@fleetfind/contracts';
import { decode, encodingOf } from './encodings';
import type { TextTraits } from './file-head';
import { NEWLINE, withoutLeadingNuls } from './line-blocks';

export type Range = Match['ranges'][number];

export interface Excerpt {
  text: string;
  ranges: Range[];
  cut?: true;
}

/** In UTF-16 units. */
const LONGEST_SHOWN = 2_000;
const LONGEST_SHOWN_BINARY = 200;
const MOST_BYTES_A_CHARACTER = 4;
const NOT_PRINTABLE = /[^\P{Cc}\t]|\ufffd/gu;

/** A line's bytes without its newline and any NULs before it. A carriage return stays, as patterns may ask for it. */
export function bodyOf(line: Buffer): Buffer {
  return withoutLeadingNuls(line.at(-1) === NEWLINE ? line.subarray(0, -1) : line);
}

function splitsPair(text: string, at: number): boolean {
  return (text.charCodeAt(at) & 0xfc00) === 0xdc00;
}

/** A bounded part of a line, around its first range. Binary data is shown with dots, as by hexdump. */
export function excerptOf(line: string, ranges: Range[], isBinary: boolean, longest = LONGEST_SHOWN): Excerpt {
  const length = line.length - Number(line.endsWith('\r'));
  const room = isBinary && line.includes('\0') ? LONGEST_SHOWN_BINARY : longest;
  const [first = 0, firstEnd = 0] = ranges[0] ?? [];
  let start = firstEnd <= room ? 0 : Math.max(0, Math.min(first - room / 4, length - room));
  let end = Math.min(length, start + room);
  if (start > 0 && splitsPair(line, start)) start++;
  if (end < length && splitsPair(line, end)) end--;
  const isCut = end - start < length;
  // A slice would keep the whole line alive.
  const text = isCut ? Buffer.from(line.slice(start, end)).toString() : line.slice(0, end);
  const excerpt: Excerpt = {
    text: isBinary ? text.replace(NOT_PRINTABLE, '.') : text,
    ranges: ranges
      .map(([from, to]): Range => [from - start, Math.min(to, end) - start])
      .filter(([from, to]) => from >= 0 && from < to),
  };
  if (isCut) excerpt.cut = true;
  return excerpt;
}

/** The start of a line that did not match, as context and previews show it. */
export function showLine(line: Buffer, { isBinary, isUtf8 }: TextTraits, longest = LONGEST_SHOWN): Excerpt {
  const body = bodyOf(line);
  const encoding = encodingOf(body, isUtf8);
  return excerptOf(decode(body.subarray(0, MOST_BYTES_A_CHARACTER * (longest + 2)), encoding), [], isBinary, longest);
}
