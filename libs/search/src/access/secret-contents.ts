/** A line that KEY_STARTS or ENCODED_KEY matches holds one. They start with rare letters, which are found fastest. */
export const KEY_MARKS = ['VATE KEY', 'Y-User-Key-File-', 'LS0tLS'];
const SEPARATOR = String.raw`(?:\s|\\[rn]|["',+#>])`;
const KEY_STARTS = [
  // A header that a key follows, also in a string, a comment or a log. Code that only names the header is no secret.
  String.raw`BEGIN [A-Z0-9 ]{0,40}PRIVATE KEY(?: BLOCK)? ?-{4,5}(?:${SEPARATOR}{1,80}[A-Za-z0-9]|${SEPARATOR}{0,80}\n(?!\0))`,
  'PRIVATE KEY-----[A-Za-z0-9+/]{40}',
  String.raw`PuTTY-User-Key-File-\d: *[a-z]+-`,
];
const KEY_START = new RegExp(KEY_STARTS.join('|'), 'g');
const KEY_END = /END [A-Z0-9 ]{0,40}PRIVATE KEY|Private-MAC: /;
/** A kubeconfig holds its key in base64, in which five dashes start so. */
const ENCODED_KEY = /client-key-data["']?: *["']?LS0tLS/;
const AWS_MARK = 'ws_secret_access_key';
const AWS_KEY = /aws_secret_access_key *= *[A-Za-z0-9+/]{40}/;
const PASSWORD_HASH = /(?:^|\0|\xef\xbb\xbf)(?:# ?)?[\w.@$-]{1,64}:!{0,2}\$(?:[156y7]|2[abxy]|gy|apr1)\$[\w./$=]{20}/m;
const HASH_MARK = /[:!]\$\w{1,4}\$/;

// Text is given with one character a byte.

export function mayHoldKey(text: string | Buffer): boolean {
  return KEY_MARKS.some((mark) => text.includes(mark));
}

/** Whether a private key starts in this text. */
export function holdsKey(text: string): boolean {
  return mayHoldKey(text) && (text.search(KEY_START) >= 0 || ENCODED_KEY.test(text));
}

/** Whether a key goes on after this line: one that `starts` in it, or one that `continues` from the line before. */
export function keyAfter(line: string, isInKey: boolean): 'starts' | 'continues' | undefined {
  const start = [...line.matchAll(KEY_START)].at(-1);
  if (start) return KEY_END.test(line.slice(start.index)) ? undefined : 'starts';
  return isInKey && !KEY_END.test(line) ? 'continues' : undefined;
}

/** Whether text shows a private key, a cloud credential or a table of password hashes. */
export function holdsSecret(bytes: string | Buffer): boolean {
  if (!mayHoldKey(bytes) && !bytes.includes('$') && !bytes.includes(AWS_MARK)) return false;
  const text = bytes.toString('latin1');
  if (holdsKey(text) || (text.includes(AWS_MARK) && AWS_KEY.test(text))) return true;
  return HASH_MARK.test(text) && PASSWORD_HASH.test(text);
}
