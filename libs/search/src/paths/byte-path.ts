import { isUtf8 } from 'node:buffer';

// By its own entry: worker threads import no other values from the contracts, whose schemas are slow to load.
export { isWithin } from '@fleetfind/contracts/is-within';

/** A path with one character for each byte (latin1), so that names which are not UTF-8 survive. */
export type BytePath = string;

const NOT_ASCII = /[\u0080-\uffff]/;

export function isAscii(text: string): boolean {
  return !NOT_ASCII.test(text);
}

export function toBytePath(text: string): BytePath {
  return Buffer.from(text).toString('latin1');
}

export function toBuffer(path: BytePath): Buffer {
  return Buffer.from(path, 'latin1');
}

/** A regular expression for these bytes, in text with one character a byte. */
export function escapeBytes(bytes: Buffer): string {
  return bytes.toString('hex').replace(/../g, '\\x$&');
}

/** For showing: bytes that are not UTF-8 become U+FFFD. */
export function toText(path: BytePath): string {
  return isAscii(path) ? path : toBuffer(path).toString();
}

/** The path in base64, if it is not UTF-8. */
export function fileBytesOf(path: BytePath): string | undefined {
  const bytes = toBuffer(path);
  return isUtf8(bytes) ? undefined : bytes.toString('base64');
}

export function joinPath(directory: BytePath, name: BytePath): BytePath {
  // A template would call ToString on each part, for every directory of a walk.
  return (directory === '/' ? '/' : directory + '/') + name;
}

export function baseName(path: BytePath): BytePath {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function parentOf(path: BytePath): BytePath {
  return path.slice(0, path.lastIndexOf('/')) || '/';
}

export function namesIn(path: BytePath): BytePath[] {
  return path.split('/').filter((name) => name !== '' && name !== '.');
}

/** Without doubled or trailing slashes and "." components. */
export function tidyPath(path: BytePath): BytePath {
  return `/${namesIn(path).join('/')}`;
}

export function namesBelow(directory: BytePath, path: BytePath): BytePath[] {
  return namesIn(path.slice(directory.length));
}

/** `path`, which lies within `from`, as it would be below `to`. */
export function rebase(path: BytePath, from: BytePath, to: BytePath): BytePath {
  return from === to ? path : namesBelow(from, path).reduce(joinPath, to);
}
