import type { TextFile } from '../content/reading/text-file';
import { baseName, parentOf, type BytePath } from '../paths/byte-path';
import type { FollowedFile } from './followed-file';

const GENERATION = /^[._-](?:\d[\dT._-]*|old|bak|backup)$/;
const DATE = /^[._-]\d{4}-?\d\d[\dT._-]*$/;

/** Whether `path` is named as rotation names an earlier generation of `log`: app.log.1, app-20260301.log. */
export function isGenerationOf(path: BytePath, log: BytePath): boolean {
  const [name, logName] = [baseName(path), baseName(log)];
  if (name.startsWith(logName)) return GENERATION.test(name.slice(logName.length));
  const dot = logName.lastIndexOf('.');
  if (dot < 1 || parentOf(path) !== parentOf(log)) return false;
  const [stem, extension] = [logName.slice(0, dot), logName.slice(dot)];
  return name.startsWith(stem) && name.endsWith(extension) && DATE.test(name.slice(stem.length, -extension.length));
}

/** Whether a new file is the copy that copytruncate makes of a followed one, and so holds no new lines. */
export function isCopyOf(path: BytePath, text: TextFile, followed: FollowedFile): boolean {
  const start = text.signature;
  const startsAlike = (signature: string): boolean =>
    signature !== '' && (start.startsWith(signature) || signature.startsWith(start));
  return isGenerationOf(path, followed.place.realPath) && followed.signatures.some(startsAlike);
}
