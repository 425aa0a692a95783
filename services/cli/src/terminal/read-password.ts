import { createInterface } from 'node:readline';
import { say } from './output';

/** The first line of stdin, not echoed on a terminal. A password in an argument would show in `ps`. */
export async function readPassword(): Promise<string> {
  const terminal = process.stdin.isTTY;
  const lines = createInterface({ input: process.stdin, terminal });
  if (terminal) say('Password: ');
  try {
    for await (const line of lines) return line;
  } finally {
    lines.close();
    if (terminal) say('\n');
  }
  throw new Error('No password came on stdin. Type one, or pipe it in.');
}
