import { shorten } from '@fleetfind/contracts';

const MAX_LENGTH = 160;
const HIDDEN = /[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]/gu;

/** Text from a host or a user on one short line, so that a file's name cannot pose as a sentence of the summary. */
export function printable(text: string, maxLength = MAX_LENGTH): string {
  return shorten(text, maxLength).replace(
    HIDDEN,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
