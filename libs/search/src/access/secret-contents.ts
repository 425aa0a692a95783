import { holdsKey, mayHoldKey } from './private-keys';

const AWS_MARK = 'ws_secret_access_key';
const AWS_KEY = /aws_secret_access_key *= *[A-Za-z0-9+/]{40}/;
const PASSWORD_HASH = /(?:^|\0|\xef\xbb\xbf)(?:# ?)?[\w.@$-]{1,64}:!{0,2}\$(?:[156y7]|2[abxy]|gy|apr1)\$[\w./$=]{20}/m;
const HASH_MARK = /[:!]\$\w{1,4}\$/;

/** Whether text shows a private key, a cloud credential or a table of password hashes. A string has one character a byte. */
export function holdsSecret(bytes: string | Buffer): boolean {
  if (!mayHoldKey(bytes) && !bytes.includes('$') && !bytes.includes(AWS_MARK)) return false;
  const text = bytes.toString('latin1');
  if (holdsKey(text) || (text.includes(AWS_MARK) && AWS_KEY.test(text))) return true;
  return HASH_MARK.test(text) && PASSWORD_HASH.test(text);
}
