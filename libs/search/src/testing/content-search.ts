import type { HitDetails, HostContent, HostQuery, Match } from '@fleetfind/contracts';
import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { Answer, TestEngine } from './test-engine';

export type Files = Record<string, string | Buffer>;

export interface ContentAnswer extends Answer {
  /** By path below the directory searched. */
  details: Record<string, HitDetails>;
  /** With those of later batches. */
  matches: Record<string, Match[]>;
  /** As `grep -n` prints them, sorted by file. */
  printed: string[];
  /** `reason path` for each sample. */
  skips: string[];
}

/** A new directory below `root`, so that many tests can share one engine. */
export function addDirectory(root: string, files: Files): string {
  const directory = join(root, randomUUID());
  mkdirSync(directory);
  for (const [name, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), bytes);
  }
  return directory;
}

export async function searchContents(
  engine: TestEngine,
  directory: string,
  content: HostContent | undefined,
  rest: HostQuery = {},
): Promise<ContentAnswer> {
  const answer = await engine.search({ paths: [directory], content, ...rest });
  const details = Object.fromEntries(answer.hits.map((hit) => [relative(directory, hit[0]), hit[8] ?? {}]));
  const matches = Object.fromEntries(Object.entries(details).map(([name, each]) => [name, [...(each.matches ?? [])]]));
  for (const lines of answer.lines) matches[relative(directory, lines.file)]!.push(...lines.matches);
  const printed = Object.keys(matches)
    .sort()
    .flatMap((name) => matches[name]!.map(({ line, text }) => `${name}:${line}:${text}`));
  const skips = answer.skipped.flatMap(({ reason, samples }) =>
    samples.map((path) => `${reason} ${relative(directory, path)}`),
  );
  return { ...answer, details, matches, printed, skips: skips.sort() };
}
