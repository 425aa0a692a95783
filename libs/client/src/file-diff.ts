import type { ResultEvent } from '@fleetfind/contracts';
import { structuredPatch, type StructuredPatchHunk } from 'diff';
import { fileOf, type FleetfindClient } from './client';
import { readText } from './transport';

export const DIFF_LIMITS = { bytes: 2 * 1024 * 1024, changedLines: 2_000 } as const;

/** `same-text`: the copies differ only in bytes that are not UTF-8, or one has changed since it was hashed. */
export type FileDiff =
  { kind: 'text'; hunks: StructuredPatchHunk[] } | { kind: 'binary' | 'too-large' | 'too-different' | 'same-text' };

export function hunkHeader({ oldStart, oldLines, newStart, newLines }: StructuredPatchHunk): string {
  // In a unified diff an empty range names the line before it.
  const range = (start: number, lines: number): string => `${lines ? start : start - 1},${lines}`;
  return `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`;
}

/** Fetches both copies, and gives what turns `usual` into `odd`. */
export async function diffCopies(client: FleetfindClient, usual: ResultEvent, odd: ResultEvent): Promise<FileDiff> {
  if (Math.max(usual.size, odd.size) > DIFF_LIMITS.bytes) return { kind: 'too-large' };
  const textOf = async (copy: ResultEvent): Promise<string> => readText(await client.download(fileOf(copy)));
  const [before, after] = await Promise.all([textOf(usual), textOf(odd)]);
  if (before.includes('\0') || after.includes('\0')) return { kind: 'binary' };
  const options = { context: 3, maxEditLength: DIFF_LIMITS.changedLines };
  const patch = structuredPatch('', '', before, after, undefined, undefined, options);
  if (!patch) return { kind: 'too-different' };
  return patch.hunks.length ? { kind: 'text', hunks: patch.hunks } : { kind: 'same-text' };
}
