import type { Content } from '@fleetfind/contracts';
import type { ValueList } from './meaning';

export const escapeRegex = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** A search for lines with any of the texts. */
export function contentOf({ items }: ValueList, isRegex: boolean): Content {
  const texts = items.map(({ text }) => text);
  if (texts.length === 1 && !isRegex) return { pattern: texts.join('') };
  return { pattern: (isRegex ? texts : texts.map(escapeRegex)).join('|'), regex: true };
}
