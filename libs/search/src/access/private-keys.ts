/** A line that KEY_HEADERS or ENCODED_KEY matches holds one. They start with rare letters, which are found fastest. */
export const KEY_MARKS = ['VATE KEY', 'Y-User-Key-File-', 'LS0tLS'];
/** A key with no end hides no more than this, since anyone who can write to a log can put one there. */
export const LONGEST_KEY_BYTES = 128 * 1024;
/** Fields such as `Proc-Type` and `Comment` can come between a header and the key itself. */
const MOST_LINES_TO_BODY = 8;
/** The same, for a key that is written on one line. */
const MOST_BYTES_TO_BODY = 1_024;

const SEPARATOR = String.raw`(?:\s|\\[rn]|["',+#>])`;
const KEY_HEADERS = [
  // However its line break is spelled. A program that reads keys holds their header as a string, which a NUL ends.
  String.raw`BEGIN [A-Z0-9 ]{0,40}PRIVATE KEY(?: BLOCK)? ?-{4,}(?!-|\s{0,2}\0)`,
  'PRIVATE KEY-----(?=[A-Za-z0-9+/]{40})',
  String.raw`PuTTY-User-Key-File-\d: *[a-z]+-`,
];
const KEY_HEADER = new RegExp(KEY_HEADERS.join('|'), 'g');
const KEY_END = /END [A-Z0-9 ]{0,40}PRIVATE KEY|Private-MAC: /;
/** A kubeconfig holds its key in base64, in which five dashes start so. */
const ENCODED_KEY = /client-key-data["']?: *["']?LS0tLS/;
/** On the header's own line: base64, or all that lies before the footer, unless that is a word such as "and". */
const BODY_AT_ONCE = new RegExp(
  String.raw`^${SEPARATOR}{0,80}(?:[A-Za-z0-9+/]{16}|(?![a-z]+ )[\w+/=]+${SEPARATOR}{0,80}-+END)`,
);
const ONE_WORD = /^\s*[A-Za-z0-9+/][\w+/=-]*\s*$/;
const LONG_WORDS = /[A-Za-z0-9+/\\]{32,}/g;

// Text is given with one character a byte.

export function mayHoldKey(text: string | Buffer): boolean {
  return KEY_MARKS.some((mark) => text.includes(mark));
}

/** Hashes, most paths and class names each lack one of these kinds of character. */
function holdsBase64(text: string): boolean {
  return (text.match(LONG_WORDS) ?? []).some((word) => /[a-z]/.test(word) && /[A-Z]/.test(word) && /[\d+/]/.test(word));
}

/** Tells which lines, given in order, belong to a private key. A header that no base64 follows is only a mention. */
export class KeyLines {
  /** How much further the key that is being passed can reach. */
  private bytesLeft = 0;
  /** Above 0 after a header, until its key is seen. */
  private linesToBody = 0;
  private isBelowHeader = false;

  /** Whether the next line may belong to a key that has begun. */
  get isOpen(): boolean {
    return this.bytesLeft > 0;
  }

  includes(line: string, isBeforeNul: boolean): boolean {
    if (this.linesToBody > 0) {
      if ((this.isBelowHeader && ONE_WORD.test(line)) || holdsBase64(line)) this.linesToBody = 0;
      else if (--this.linesToBody === 0) this.bytesLeft = 0;
    }
    this.isBelowHeader = false;
    const isInKey = this.isOpen && this.linesToBody === 0;
    if (this.isOpen) this.bytesLeft = KEY_END.test(line) ? 0 : this.bytesLeft - line.length;
    if (!mayHoldKey(line)) return isInKey;
    const headerEnds = Array.from(
      (isBeforeNul ? `${line}\0` : line).matchAll(KEY_HEADER),
      (header) => header.index + header[0].length,
    );
    if (headerEnds.length === 0) return isInKey || ENCODED_KEY.test(line);
    const rests = headerEnds.map((end) => line.slice(end, end + MOST_BYTES_TO_BODY));
    const hasBody = isInKey || rests.some((rest) => BODY_AT_ONCE.test(rest) || holdsBase64(rest));
    this.isBelowHeader = rests.at(-1)!.trim() === '';
    this.bytesLeft = KEY_END.test(line.slice(headerEnds.at(-1))) ? 0 : LONGEST_KEY_BYTES;
    this.linesToBody = hasBody ? 0 : MOST_LINES_TO_BODY;
    return hasBody || ENCODED_KEY.test(line);
  }
}

/** Whether this text shows any part of a private key. */
export function holdsKey(text: string): boolean {
  if (!mayHoldKey(text)) return false;
  if (ENCODED_KEY.test(text)) return true;
  const header = text.search(KEY_HEADER);
  const lines = new KeyLines();
  for (let start = header, end; start >= 0 && start < text.length; start = end) {
    end = text.indexOf('\n', start) + 1 || text.length;
    if (lines.includes(text.slice(start, end), text[end] === '\0')) return true;
  }
  return false;
}
