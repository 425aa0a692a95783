/** Each of KEYS holds one. They start with rare letters, which are found many times faster than a regex. */
const KEY_MARKS = ['PRIVATE KEY', 'LS0tLS', 'ws_secret_access_key'];
const KEYS = [
  // A header that a key follows, also in a string or a comment. Code that only names the header is no secret.
  /BEGIN [A-Z0-9 ]{0,40}PRIVATE KEY(?: BLOCK)? ?-{4,5}(?:\s|\\[rn]|["',+#>]){1,80}[A-Za-z0-9]/,
  /PRIVATE KEY-----[A-Za-z0-9+/]{40}/,
  // A kubeconfig holds its key in base64, in which five dashes start so.
  /client-key-data["']?: *["']?LS0tLS/,
  /aws_secret_access_key *= *[A-Za-z0-9+/]{40}/,
];
const PUTTY_KEY = /^(?:\xef\xbb\xbf)?PuTTY-User-Key-File-/;
const PASSWORD_HASH = /(?:^|\0|\xef\xbb\xbf)(?:# ?)?[\w.@$-]{1,64}:!{0,2}\$(?:[156y7]|2[abxy]|gy|apr1)\$[\w./$=]{20}/m;
const HASH_MARK = /[:!]\$\w{1,4}\$/;

/** Whether text, one character a byte, shows a private key, a cloud credential or a table of password hashes. */
export function holdsSecret(text: string): boolean {
  if (KEY_MARKS.some((mark) => text.includes(mark)) && KEYS.some((key) => key.test(text))) return true;
  return PUTTY_KEY.test(text) || (text.includes('$') && HASH_MARK.test(text) && PASSWORD_HASH.test(text));
}
