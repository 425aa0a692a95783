import type { Match } from '@fleetfind/contracts';
import { execFileSync } from 'node:child_process';
import { lookOf } from '../terminal/look';
import { HitText } from './hit-text';

const CONTEXT = 2;
const lines = ['x', 'a', 'x', 'x', 'b', 'c', 'd', 'x', 'e', 'f', 'g', 'h', 'i', 'j', 'x', 'k'];
const matches = lines.flatMap((text, at): Match[] => {
  const [before, after] = [lines.slice(Math.max(0, at - CONTEXT), at), lines.slice(at + 1, at + 1 + CONTEXT)];
  return text === 'x' ? [{ line: at + 1, text, ranges: [], before, after }] : [];
});

it.each([0, 1, 2, 3, 4])("prints context as grep does when a file's matches are split after %i", (split) => {
  const text = new HitText(lookOf({}), {});
  let printed = '';
  for (const part of [matches.slice(0, split), matches.slice(split)]) {
    const event = { type: 'lines', searchId: 's', host: 'h', file: '/f', matches: part } as const;
    text.addLines(event, { content: { pattern: 'x', context: CONTEXT } });
    printed += text.take().toString();
  }
  text.endFile();
  const flags = ['-nH', '--label=h:/f', '--no-group-separator', `-C${CONTEXT}`];
  expect(printed + text.take().toString()).toBe(
    execFileSync('grep', [...flags, 'x'], { input: lines.join('\n'), encoding: 'utf8' }),
  );
});
