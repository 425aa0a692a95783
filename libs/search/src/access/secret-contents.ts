const KEY_MARK = 'PRIVATE KEY';
/** A header that a key follows, also inside a JSON or YAML string. Code that only names the header is no secret. */
const PEM_KEY = /BEGIN [A-Z0-9 ]{0,40}PRIVATE KEY(?: BLOCK)? ?-{4,5}(?:\s|\\[rn]|["',+]){1,80}[A-Za-z0-9]/;
const PEM_KEY_ON_ONE_LINE = /PRIVATE KEY-----[A-Za-z0-9+/]{40}/;
const PUTTY_KEY = 'PuTTY-User-Key-File-';
const PASSWORD_HASH = /(?:^|\0)[\w.@-]{1,64}:!{0,2}\$(?:[156y7]|2[abxy]|gy|apr1)\$[\w./$=]{20}/m;

/** Whether the start of a file, one character a byte, shows a private key or a table of password hashes. */
export function holdsSecret(head: string): boolean {
  if (head.includes(KEY_MARK) && (PEM_KEY.test(head) || PEM_KEY_ON_ONE_LINE.test(head))) return true;
  return head.startsWith(PUTTY_KEY) || (head.includes('$') && PASSWORD_HASH.test(head));
}
