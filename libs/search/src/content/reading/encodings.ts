import { FleetfindError } from '@fleetfind/contracts';
import iconv from 'iconv-lite';
import { isAscii, isUtf8 } from 'node:buffer';

const WIDE_BOMS = [
  ['\xff\xfe\0\0', 'utf-32le'],
  ['\0\0\xfe\xff', 'utf-32be'],
  ['\xff\xfe', 'utf-16le'],
  ['\xfe\xff', 'utf-16be'],
] as const;
/** A regular expression for the first bytes of a file in UTF-16 or UTF-32. */
export const WIDE_START = WIDE_BOMS.map(([mark]) => mark).join('|');
/** In UTF-8 a Chinese character takes three bytes or more. */
const LONG_SEQUENCE_LEAD = 0xe0;

export type LineEncoding = 'utf8' | 'gb18030';

export function checkEncoding(encoding: string | undefined): void {
  if (encoding === undefined || iconv.encodingExists(encoding)) return;
  const message = `Unknown encoding "${String(encoding)}". Use a name such as big5, shift_jis, windows-1252 or utf-16le.`;
  throw new FleetfindError(400, 'bad-query', message);
}

/** The length of the UTF-8 byte order mark that these bytes start with, or 0. */
export function bomLength(bytes: Buffer): number {
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
}

/** The encoding that a whole file must be converted from, if any. A byte order mark wins over what was asked. */
export function encodingToConvert(head: Buffer, asked: string | undefined): string | undefined {
  if (bomLength(head)) return undefined;
  const start = head.toString('latin1', 0, 4);
  return WIDE_BOMS.find(([mark]) => start.startsWith(mark))?.[1] ?? asked;
}

/** Converts a stream to UTF-8, keeping a character that is split between two calls. */
export function converterFrom(encoding: string): (bytes: Buffer) => Buffer {
  const decoder = iconv.getDecoder(encoding);
  return (bytes) => Buffer.from(decoder.write(bytes));
}

export function toGb18030(text: string): Buffer {
  return Buffer.from(iconv.encode(text, 'gb18030'));
}

export function decode(line: Buffer, encoding: LineEncoding): string {
  return encoding === 'utf8' ? line.toString() : iconv.decode(line, encoding);
}

/** Short GB18030 words such as 状态 are valid UTF-8 too. */
export function mayBeGb18030(line: Buffer): boolean {
  return !isUtf8(line) || (!isAscii(line) && line.every((byte) => byte < LONG_SEQUENCE_LEAD));
}

/** A line is UTF-8 if it is valid as such, or binary. One that is valid both ways goes with the start of its file. */
export function encodingOf(line: Buffer, fileIsUtf8: boolean): LineEncoding {
  if (line.includes(0)) return 'utf8';
  return (fileIsUtf8 ? !isUtf8(line) : mayBeGb18030(line)) ? 'gb18030' : 'utf8';
}
