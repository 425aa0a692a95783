import { availableParallelism } from 'node:os';
import { KEY_MARKS } from '../../access/private-keys';
import type { LinePlace } from '../reading/text-file';
import { startRipgrep } from './ripgrep';

/** With two or more, ripgrep prints a file's lines all at once, and none if it failed to read the file. */
export const THREADS = Math.max(2, Math.min(4, availableParallelism()));
/**
 * ripgrep holds a whole line in memory, so it is stopped by a limit rather than by the host's swap. A core limit
 * of 1 also keeps the kernel from piping a dump to a crash reporter.
 */
const UNDER_LIMITS = ['prlimit', `--as=${(48 + 12 * THREADS) * 1024 * 1024}`, '--core=1'];
const FIRST_FD = 3;
const FD_DIRECTORY = '/proc/self/fd/';

type FilePlaces = [index: number, places: LinePlace[]];

/**
 * Has ripgrep read large files by descriptor, and gives for each the first `most` lines whose bytes match or may
 * start a private key. It leaves out the files that ripgrep did not finish, as after an overlong line, or when it
 * could not be run under limits.
 */
export async function* locateLines(
  fds: number[],
  pattern: string,
  most: number,
  signal: AbortSignal,
): AsyncGenerator<FilePlaces> {
  const matched: FilePlaces[] = [];
  let isRunning = true;
  let wake = (): void => {};
  const { ended } = startRipgrep({
    flags: [
      '--with-filename',
      '--line-number',
      '--byte-offset',
      '--max-columns=1',
      `--max-count=${most}`,
      `--threads=${THREADS}`,
      '--no-unicode',
      // Were a key met only where the pattern matches it, the skip would tell what it holds.
      ...[pattern, ...KEY_MARKS].flatMap((each) => ['-e', each]),
      '--',
      ...fds.map((_, index) => FD_DIRECTORY + (FIRST_FD + index)),
    ],
    stdio: ['ignore', 'pipe', 'pipe', ...fds],
    signal,
    through: UNDER_LIMITS,
    onRecord: (record) => {
      const [fd = 0, line = 0, offset = 0] = record.slice(FD_DIRECTORY.length).split(':', 3).map(Number);
      if (matched.at(-1)?.[0] !== fd - FIRST_FD) matched.push([fd - FIRST_FD, []]);
      matched.at(-1)![1].push({ line, offset });
      wake();
    },
  });
  void ended.then(() => {
    isRunning = false;
    wake();
  });
  // A file's lines are known to be whole once another's follow.
  for (let given = 0; isRunning || given < matched.length - 1;) {
    if (given < matched.length - 1) yield matched[given++]!;
    else await new Promise<void>((resolve) => (wake = resolve));
  }
  const { code, complaint } = await ended;
  if ((code !== 0 && code !== 1) || complaint) return;
  yield* matched.slice(-1);
  const withLines = new Set(matched.map(([index]) => index));
  for (const index of fds.keys()) if (!withLines.has(index)) yield [index, []];
}
