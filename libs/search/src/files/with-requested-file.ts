import type { DownloadTask, PreviewTask } from '@fleetfind/contracts';
import { lstat } from 'node:fs/promises';
import type { AccessPolicy } from '../access/access-policy';
import { asRefusal, Refusal, refusalOfCode } from '../access/refusal';
import { checkEncoding } from '../content/reading/encodings';
import { TextFile } from '../content/reading/text-file';
import { namesIn, tidyPath, toBuffer, toBytePath } from '../paths/byte-path';

/** Opens the file that a task names, under the same rules as a content search. Rejects with a Refusal. */
export async function withRequestedFile<Result>(
  policy: AccessPolicy,
  task: PreviewTask | DownloadTask,
  signal: AbortSignal,
  use: (text: TextFile) => Promise<Result>,
): Promise<Result> {
  const { scope, pathBytes } = task;
  const encoding = task.kind === 'preview' ? task.encoding : undefined;
  if (!scope.contents) throw new Refusal('forbidden');
  checkEncoding(encoding);
  const asked = pathBytes ? Buffer.from(pathBytes, 'base64').toString('latin1') : toBytePath(task.path);
  if (!asked.startsWith('/') || asked.includes('\0') || namesIn(asked).includes('..'))
    throw new Refusal('outside-roots');
  const path = tidyPath(asked);
  const { realPath, error, mountPath } = await policy.view.resolve(path, signal);
  // Decided before anything else, so that no other answer tells what exists outside.
  if (namesIn(realPath).includes('..') || !policy.allows(realPath, scope)) throw new Refusal('outside-roots');
  if (mountPath)
    throw new Refusal('unreadable', 'That path is on a mount that is not a root, or that does not answer.');
  if (error) throw refusalOfCode(error);
  const stats = await lstat(toBuffer(realPath)).catch((failure: unknown) =>
    Promise.reject(asRefusal(failure) as Error),
  );
  if (!stats.isFile()) throw new Refusal('not-a-file');
  await policy.secretSymlinks.update();
  const text = await TextFile.open({ policy, scope, signal, startedMs: Date.now() }, { path, realPath }, encoding);
  try {
    return await use(text);
  } finally {
    text.file.close();
  }
}
