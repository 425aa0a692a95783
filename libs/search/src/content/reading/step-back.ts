import { NEWLINE } from './line-blocks';
import type { LinePlace, TextFile } from './text-file';

const FIRST_READ_BYTES = 8 * 1024;
const MOST_BYTES_BACK = 4 * 1024 * 1024;

/**
 * Goes back from a line of a seekable file until `isFarEnough` holds for an earlier one, but not beyond `floor`,
 * which is a line's start, nor further than a few megabytes.
 */
export async function stepBack(
  text: TextFile,
  from: LinePlace,
  floor: number,
  isFarEnough: (lines: number, line: Buffer) => boolean,
): Promise<LinePlace> {
  let place = from;
  for (let length = FIRST_READ_BYTES; place.offset > floor && length <= MOST_BYTES_BACK; length *= 2) {
    const start = Math.max(floor, place.offset - length);
    const bytes = await text.file.read(start, place.offset - start);
    for (let end = bytes.length; end > 0;) {
      const lineStart = end < 2 ? 0 : bytes.lastIndexOf(NEWLINE, end - 2) + 1;
      if (lineStart === 0 && start > floor) break;
      place = { line: place.line - 1, offset: start + lineStart };
      if (isFarEnough(from.line - place.line, bytes.subarray(lineStart, end))) return place;
      end = lineStart;
    }
  }
  return place;
}
