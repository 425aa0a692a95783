import { Refusal } from '../access/refusal';
import type { BytePath, SearchRun } from '../search-run';

/** Records why a file gave no contents. One that has vanished or is no longer a file leaves no gap. */
export function reportRefusal(run: SearchRun, path: BytePath, error: unknown): void {
  if (!(error instanceof Refusal)) throw error;
  const { reason, isTooLarge } = error;
  if (reason === 'missing' || reason === 'not-a-file') return;
  run.skip(isTooLarge ? 'too-large' : reason === 'forbidden' ? 'unreadable' : reason, path);
}
