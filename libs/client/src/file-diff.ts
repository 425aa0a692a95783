import { LIMITS, type ResultEvent } from '@fleetfind/contracts';
import { structuredPatch, type StructuredPatchHunk } from 'diff';
import { fileOf, type FleetfindClient } from './client';
import { readText } from './transport';

export const DIFF_LIMITS = { bytes: 2 * 1024 * 1024, changedLines: 2_000 } as const;

/** `same-text`: one copy has changed since it was hashed, and they are now the same. */
export type FileDiff =
  { kind: 'text'; hunks: StructuredPatchHunk[] } | { kind: 'binary' | 'too-large' | 'too-different' | 'same-text' };

export function hunkHeader({ oldStart, oldLines, newStart, newLines }: StructuredPatchHunk): string {
  // In a unified diff an empty range names the line before it.
  const range = (start: number, lines: number): string => `${lines ? start : start - 1},${lines}`;
  return `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`;
}

/** Gives the text of a copy's line, from its number and its bytes. Only the host decodes, so it reads as in a preview. */
function lineReader(client: FleetfindClient, copy: ResultEvent): (line: number, bytes: string) => Promise<string> {
  const texts = new Map<number, string>();
  return async (line, bytes) => {
    if (!/\P{ASCII}/u.test(bytes)) return bytes;
    if (!texts.has(line)) {
      const page = await client.preview({ ...fileOf(copy), line, before: 0, after: LIMITS.previewLines });
      for (const shown of page.lines) texts.set(shown.line, shown.cut ? `${shown.text} […]` : shown.text);
    }
    // A preview leaves these out, but they may be the whole difference.
    const [mark, end] = [line === 1 && bytes.startsWith('ï»¿') ? '\uFEFF' : '', bytes.endsWith('\r') ? '\r' : ''];
    return mark + (texts.get(line) ?? '[…]') + end;
  };
}

async function readable(
  hunk: StructuredPatchHunk,
  [readUsual, readOdd]: [ReturnType<typeof lineReader>, ReturnType<typeof lineReader>],
): Promise<StructuredPatchHunk> {
  const lines: string[] = [];
  let [usualLine, oddLine] = [hunk.oldStart, hunk.newStart];
  for (const line of hunk.lines) {
    const [sign, bytes] = [line.charAt(0), line.slice(1)];
    lines.push(sign + (await (sign === '+' ? readOdd(oddLine, bytes) : readUsual(usualLine, bytes))));
    if (sign === '-' || sign === ' ') usualLine++;
    if (sign === '+' || sign === ' ') oddLine++;
  }
  const without = (sign: string): string => lines.flatMap((line) => (line[0] === sign ? [] : line.slice(1))).join('\n');
  if (without('+') === without('-') && !lines.some((line) => line[0] === '\\' || line.includes('[…]'))) {
    lines.push('\\ The same text in other bytes');
  }
  return { ...hunk, lines };
}

/** Fetches both copies, and gives what turns `usual` into `odd`. */
export async function diffCopies(client: FleetfindClient, usual: ResultEvent, odd: ResultEvent): Promise<FileDiff> {
  if (Math.max(usual.size, odd.size) > DIFF_LIMITS.bytes) return { kind: 'too-large' };
  // One character a byte, so that lines differ exactly when their bytes do.
  const bytesOf = async (copy: ResultEvent): Promise<string> => readText(await client.download(fileOf(copy)), 'latin1');
  const [before, after] = await Promise.all([bytesOf(usual), bytesOf(odd)]);
  if (before.includes('\0') || after.includes('\0')) return { kind: 'binary' };
  const options = { context: 3, maxEditLength: DIFF_LIMITS.changedLines };
  const patch = structuredPatch('', '', before, after, undefined, undefined, options);
  if (!patch) return { kind: 'too-different' };
  const readers: Parameters<typeof readable>[1] = [lineReader(client, usual), lineReader(client, odd)];
  const hunks: StructuredPatchHunk[] = [];
  for (const hunk of patch.hunks) hunks.push(await readable(hunk, readers));
  return hunks.length ? { kind: 'text', hunks } : { kind: 'same-text' };
}
