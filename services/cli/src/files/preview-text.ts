import type { Preview } from '@fleetfind/contracts';
import type { Look } from '../terminal/look';

/** As grep -n -C: a colon follows the number of the line that was asked for, a dash that of the others. */
export function previewText({ lines }: Preview, marked: number | undefined, look: Look): string {
  const width = look.terminal ? String(lines.at(-1)?.line).length : 0;
  return lines
    .map(({ line, text, cut }) => {
      const number = look.show(String(line).padStart(width), 'green');
      const shown = line === marked ? `:${look.show(text, 'match')}` : `-${look.show(text)}`;
      return `${number}${shown}${cut ? look.show(' […]', 'dim') : ''}\n`;
    })
    .join('');
}
