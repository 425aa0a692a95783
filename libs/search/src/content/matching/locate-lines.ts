import { availableParallelism } from 'node:os';
import type { LinePlace, TextFile } from '../reading/text-file';
import { startRipgrep } from './ripgrep';

export const THREADS = Math.min(4, availableParallelism());
/**
 * ripgrep holds a whole line in memory, so it is stopped by a limit rather than by the host's swap. A core limit
 * of 1 also keeps the kernel from piping a dump to a crash reporter.
 */
const UNDER_LIMITS = ['prlimit', `--as=${(48 + 12 * THREADS) * 1024 * 1024}`, '--core=1'];
const FIRST_FD = 3;
const FD_DIRECTORY = '/proc/self/fd/';

/**
 * Has ripgrep read large files by descriptor, and gives for each the first `most` lines whose bytes match.
 * Undefined if ripgrep could not finish, as on an overlong line, or could not be run under limits.
 */
export async function locateLines(
  texts: TextFile[],
  pattern: string,
  most: number,
  signal: AbortSignal,
): Promise<LinePlace[][] | undefined> {
  const places = texts.map((): LinePlace[] => []);
  const { ended } = startRipgrep({
    flags: [
      '--with-filename',
      '--line-number',
      '--byte-offset',
      '--max-columns=1',
      `--max-count=${most}`,
      `--threads=${THREADS}`,
      '--no-unicode',
      '-e',
      pattern,
      '--',
      ...texts.map((_, index) => FD_DIRECTORY + (FIRST_FD + index)),
    ],
    stdio: ['ignore', 'pipe', 'pipe', ...texts.map(({ file }) => file.fd)],
    signal,
    through: UNDER_LIMITS,
    onRecord: (record) => {
      const [fd = 0, line = 0, offset = 0] = record.slice(FD_DIRECTORY.length).split(':', 3).map(Number);
      places[fd - FIRST_FD]?.push({ line, offset });
    },
  });
  const { code, complaint } = await ended;
  return (code === 0 || code === 1) && !complaint ? places : undefined;
}
