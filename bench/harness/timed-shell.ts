import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Runner } from './race';

const scratch = mkdtempSync(join(tmpdir(), 'fleetfind-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

export { quote } from 'shlex';

/** Times a command inside bash, so that forking this large process is not counted against it. */
export function shell(
  command: string,
  toAnswer = (lines: string[]): string[] => lines,
  env: NodeJS.ProcessEnv = {},
): Runner {
  const output = join(scratch, 'output');
  const script = `rm -f ${output}; start=$EPOCHREALTIME; { ${command}; } </dev/null >${output} 2>/dev/null; echo $start $EPOCHREALTIME`;
  return async () => {
    const { stdout } = await promisify(execFile)('bash', ['-c', script], {
      env: { ...process.env, LC_ALL: 'C.UTF-8', ...env },
    });
    const [start = 0, end = 0] = stdout.split(' ').map(Number);
    return {
      ms: (end - start) * 1_000,
      answer: () => toAnswer(readFileSync(output, 'utf8').split('\n').filter(Boolean)),
    };
  };
}
