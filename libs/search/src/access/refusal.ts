import { FleetfindError, type FileRefusal } from '@fleetfind/contracts';
import { isGone } from '../sys/directory-cursor';

const REFUSALS: Record<FileRefusal, [status: number, message: string]> = {
  'outside-roots': [403, 'That path is outside what may be read on this host. Choose one inside its roots.'],
  secret: [403, "That file is a secret, so its contents stay on the host. The host's configuration can allow it."],
  forbidden: [403, 'Your role may list files but not read them. Ask an admin for the searcher role.'],
  missing: [404, 'There is no such file on this host. It may have been moved or rotated: search for it again.'],
  unreadable: [403, 'The agent cannot read that file. Check its permissions and the disk that holds it.'],
  'not-a-file': [400, 'That is not a regular file. Name a file, not a directory, device or pipe.'],
  corrupt: [422, 'That compressed file is damaged. Download it to recover what is left.'],
};

/** Why one file gives no contents. It costs a search only that file. */
export class Refusal extends FleetfindError {
  constructor(
    readonly reason: FileRefusal,
    message = REFUSALS[reason][1],
    /** Reading would take more than the host can spare. */
    readonly isTooLarge = false,
  ) {
    super(REFUSALS[reason][0], reason, message);
  }
}

/** A file with several names, of which one may be a secret's. */
export class UncheckedLinks extends Refusal {
  constructor() {
    super('unreadable', 'That file has other names, which are still being checked for secrets. Try again shortly.');
  }
}

export function refusalOfCode(code: string): Refusal {
  if (code === 'ENXIO') return new Refusal('not-a-file');
  return isGone(code) ? new Refusal('missing') : new Refusal('unreadable', `${REFUSALS.unreadable[1]} (${code})`);
}

/** Turns a failed system call into a refusal. Anything else stays what it is. */
export function asRefusal(error: unknown): unknown {
  const { syscall, code } = error as NodeJS.ErrnoException;
  return syscall && code ? refusalOfCode(code) : error;
}
